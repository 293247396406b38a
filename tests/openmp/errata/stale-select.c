// A value that is read between two changes. With nothing else in the kernel, llc selects and branches on one test.
// @variant mended
// @variant without-the-plugin
// @flags --disable-pass=all
// @opt 2 3
// @variant unmended
// @flags --disable-pass=stale-select
// @arch gfx90a
// @opt 2
// @exit 1
// @stderr the check on line
#include "conformance.h"

int main(void) {
  int threads;
#pragma omp target map(from : threads)
  {
    omp_set_num_threads(3);
    threads = omp_get_max_threads();
    omp_set_num_threads(5);
  }
  CHECK(threads == 3);
  return finish();
}
