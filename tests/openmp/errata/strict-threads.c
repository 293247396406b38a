// `num_threads(strict: n)` gets its threads, or warns, or stops the kernel.
// @flags -fopenmp-version=60 -Wno-openmp-clauses
// @stdout went on after the warning
// @variant mended
// @exit nonzero
// @stderr strict-threads.c:27:1: num_threads(strict: 5000) cannot be met
// @stderr : so it is slower
// @stderr strict-threads.c:34:1: num_threads(strict: 5000) cannot be met
// @variant unmended
// @flags --disable-pass=strict-threads
// @arch gfx90a
// @opt 2
// @exit 0
#include "conformance.h"

int main(int argc, char **argv) {
  int size = 0, many = 5000 * argc;
#pragma omp target parallel num_threads(strict : 100) map(size)
#pragma omp masked
  size = omp_get_num_threads();
  CHECK(size == 100);
#pragma omp target map(size)
  {
    size = 0;
#pragma omp parallel num_threads(strict : many) if(argc > 1)
    size++;
#pragma omp parallel num_threads(strict : many) severity(warning) message("so it is slower")
#pragma omp masked
    size++;
  }
  CHECK(size == 2);
  puts("went on after the warning");
  fflush(stdout);
#pragma omp target parallel num_threads(strict : many)
  CHECK(0);
  return 0;
}
