// Neighbouring iterations of a `simd` loop add to one element of a reduction array.
// @variant mended
// @variant unmended
// @flags --disable-pass=simd-arrays
// @arch gfx90a
// @opt 2
// @exit 1
// @stderr the check on line
#include "conformance.h"

int main(int argc, char **argv) {
  int count = 100 * argc, totals[2] = {0, 0};
#pragma omp target simd reduction(+ : totals) simdlen(4)
  for (int i = 0; i < count; i++) totals[i * i % 7 % 2] += 1;
  CHECK(totals[0] == 71 && totals[1] == 29);
  return finish();
}
