// `allocate` for a variable-length array is refused.
// @variant mended
// @link-error allocate-vla.c:16:5: clang gives a variable-length array one element
// @variant unmended
// @flags --disable-pass=allocate-vla
// @arch gfx90a
// @opt 0
// @exit nonzero
// @stderr write of 4 bytes
#include "conformance.h"

int main(int argc, char **argv) {
  int length = 1 << (19 + argc);
#pragma omp target
  {
    volatile int array[length];
#pragma omp allocate(array) allocator(omp_default_mem_alloc)
    array[length - 1] = 1;
  }
  return finish();
}
