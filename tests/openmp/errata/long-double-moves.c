// A `long double` is copied, chosen and given another sign with all its bits.
// @variant mended
// @variant unmended
// @flags --disable-pass=long-double-moves
// @arch gfx90a
// @opt 2
// @exit nonzero
#include "conformance.h"

int main(int argc, char **argv) {
  long double x = -1.1L * argc, other = 3.3L, got[5];
#pragma omp target map(x, other, got)
  {
    got[0] = x, got[1] = -x, got[2] = __builtin_fabsl(x), got[3] = __builtin_copysignl(other, x);
    long double chosen = 0.7L;
    for (int i = 1; i < argc; i++) chosen = i % 2 ? x : other;
    got[4] = chosen;
  }
  CHECK(got[0] == x && got[1] == 1.1L && got[2] == 1.1L && got[3] == -3.3L && got[4] == 0.7L);
  return finish();
}
