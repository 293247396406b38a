// A value that is read between two changes. With nothing else in the kernel, llc selects and branches on one test.
// @opt 2 3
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
