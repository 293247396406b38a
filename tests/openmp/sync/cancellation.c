// Cancellation is off, so every construct runs to its end.
#include "conformance.h"

int main(void) {
  int iterations = 0, threads = 0, tasks = 0;
#pragma omp target map(iterations, threads, tasks) thread_limit(256)
#pragma omp parallel num_threads(100)
  {
    CHECK(!omp_get_cancellation());
#pragma omp for
    for (int i = 0; i < 500; i++) {
#pragma omp cancel for
#pragma omp cancellation point for
      __atomic_fetch_add(&iterations, 1, __ATOMIC_RELAXED);
    }
#pragma omp cancel parallel
#pragma omp taskgroup
#pragma omp task
    {
#pragma omp cancel taskgroup
      __atomic_fetch_add(&tasks, 1, __ATOMIC_RELAXED);
    }
#pragma omp barrier
    CHECK(tasks == 100 && iterations == 500);
    __atomic_fetch_add(&threads, 1, __ATOMIC_RELAXED);
  }
  CHECK(threads == 100);
  return finish();
}
