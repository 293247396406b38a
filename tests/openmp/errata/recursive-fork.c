// Nested regions in a kernel whose stack is fixed.
// @variant mended
// @variant unmended
// @flags --disable-pass=recursive-fork
// @arch gfx90a
// @opt 2
// @exit nonzero
// @stderr stack overflow
#include "conformance.h"

int main(void) {
  int count = 0;
#pragma omp target parallel num_threads(64) map(count)
  {
#pragma omp parallel
    __atomic_fetch_add(&count, 1, __ATOMIC_RELAXED);
  }
  CHECK(count == 64);
  return finish();
}
