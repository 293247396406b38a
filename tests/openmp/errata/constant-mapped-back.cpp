// Constants that a target region names stay in the host's read-only memory.
// @variant mended
// @variant unmended
// @flags --disable-pass=constant-mapped-back
// @arch gfx90a
// @opt 2
// @exit nonzero
#include "conformance.h"
#include <new>

extern const int table[4] = {2, 3, 5, 7};

int main(int argc, char **) {
  int sum = 0, cell = 0, *const pointer = &cell;
#pragma omp target map(sum, pointer[:1])
  {
    int *own = new (std::nothrow) int(table[argc]);
    sum = *own, pointer[0] = 9;
    delete own;
  }
  CHECK(sum == 3 && cell == 9);
  return finish();
}
