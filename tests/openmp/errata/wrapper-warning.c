// A generic kernel links without a word.
// @variant mended
// @variant unmended
// @flags --disable-pass=wrapper-warning
// @arch gfx90a
// @opt 2
// @build-says local memory global used by non-kernel function
#include "conformance.h"

int main(int argc, char **argv) {
  int sum = 0;
#pragma omp target map(sum)
  for (int round = 0; round < 3 * argc; round++) {
    keep_generic_mode();
#pragma omp parallel for reduction(+ : sum)
    for (int i = 0; i < 100; i++) sum += i;
  }
  CHECK(sum == 3 * 4950);
  return finish();
}
