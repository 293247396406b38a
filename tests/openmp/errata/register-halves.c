// A 16-bit value of each lane's goes into the upper half of a word that all lanes share.
// @arch gfx1100 gfx1200
// @variant mended
// @variant unmended
// @flags --disable-pass=register-halves
// @arch gfx1100
// @opt 2
// @link-error Post-RA pseudo instruction expansion
#include "conformance.h"

int main(int argc, char **argv) {
  enum { N = 64 };
  unsigned short halves[N];
  unsigned words[N], shared = 0x10203040 + argc;
  for (int i = 0; i < N; i++) halves[i] = 3 * i;
#pragma omp target parallel for
  for (int i = 0; i < N; i++) words[i] = (unsigned)(unsigned short)(halves[i] * 77) << 16 | shared;
  for (int i = 0; i < N; i++) CHECK(words[i] == (3u * i * 77 << 16 | shared));
  return finish();
}
