// Reductions over arrays whose last piece has one byte or two.
// @variant mended
// @variant unmended
// @flags --disable-pass=shuffle-overrun
// @arch gfx90a
// @opt 2
// @exit nonzero
#include "conformance.h"

int main(int argc, char **argv) {
  signed char two[2] = {3, 3}, seven[7] = {0};
#pragma omp target parallel for reduction(min : two)
  for (int i = 0; i < 13 * argc; i++)
    if (i - 4 < two[i % 2]) two[i % 2] = i - 4;
#pragma omp target teams distribute parallel for reduction(+ : seven)
  for (int i = 0; i < 700 * argc; i++) seven[i % 7]++;
  CHECK(two[0] == -4 && two[1] == -3);
  for (int i = 0; i < 7; i++) CHECK(seven[i] == 100);
  return finish();
}
