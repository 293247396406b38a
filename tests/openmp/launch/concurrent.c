// Reductions launched from many host threads, with `nowait`, and again and again share no state.
#include "conformance.h"

enum { HOST_THREADS = 6, LAUNCHES = 5, N = 4000 };

int main(void) {
#pragma omp parallel num_threads(HOST_THREADS)
  for (int launch = 0; launch < LAUNCHES; launch++) {
    long weight = 10 * omp_get_thread_num() + launch, sum = 0;
#pragma omp target teams distribute parallel for num_teams(12) schedule(dynamic) reduction(+ : sum)
    for (int i = 0; i < N; i++) sum += weight;
    CHECK(sum == weight * N);
  }

  long sums[8] = {0};
  for (int task = 0; task < 8; task++) {
    long *sum = &sums[task];
#pragma omp target teams distribute parallel for num_teams(12) reduction(+ : sum[0 : 1]) map(sum[0 : 1]) nowait
    for (int i = 0; i < N; i++) sum[0] += task;
  }
#pragma omp taskwait
  for (int task = 0; task < 8; task++) CHECK(sums[task] == task * N);
  return finish();
}
