// `sections`, `single`, `master`, `masked` and `scope` run on the threads that they should.
// @flags -fopenmp-version=52 -Wno-deprecated
#include "conformance.h"

static int runs[8], owner[8], last, scoped;

static void ran(int *runs, int *owner, int index) {
  __atomic_fetch_add(&runs[index], 1, __ATOMIC_RELAXED);
  owner[index] = omp_get_thread_num();
}

int main(void) {
  for (int threads = 2; threads <= 130; threads += 128) {
#pragma omp target parallel num_threads(threads) map(runs, owner, last, scoped)
    {
#pragma omp sections lastprivate(last)
      {
#pragma omp section
        ran(runs, owner, 0), last = 10;
#pragma omp section
        ran(runs, owner, 1), last = 11;
#pragma omp section
        ran(runs, owner, 2), last = 12;
      }
#pragma omp single
      ran(runs, owner, 3);
#pragma omp master
      ran(runs, owner, 4);
#pragma omp masked filter(threads - 1)
      ran(runs, owner, 5);
#pragma omp masked filter(threads)
      ran(runs, owner, 6);
#pragma omp scope reduction(+ : scoped)
      scoped += 2;
    }
    for (int index = 0; index < 7; index++) CHECK(runs[index] == (index < 6)), runs[index] = 0;
    CHECK(last == 12 && owner[4] == 0 && owner[5] == threads - 1 && scoped == 2 * threads);
    scoped = 0;
  }
  return finish();
}
