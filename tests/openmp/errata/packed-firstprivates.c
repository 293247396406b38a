// Small `firstprivate` aggregates arrive, also behind a copy that is still under way.
// @run --rocm
// @variant mended
// @variant unmended
// @flags --disable-pass=packed-firstprivates
// @arch gfx90a
// @opt 2
// @exit 1
// @stderr the check on line
// @no-check a checked run waits for the copy
#include "conformance.h"
#include <complex.h>

static int slow[200000];

int main(int argc, char **argv) {
  for (int round = 0; round < 20; round++) {
    char three[3] = {argc, round, 3};
    double complex number = round + 2 * I;
    int many[100] = {round + 5, 7};
    struct { int unused, first, sum; } parts = {0, 4, 0};
#pragma omp target map(to : slow) map(parts.first, parts.sum) firstprivate(three, number, many)
    {
      int small = three[0] + three[1] + three[2] + creal(number) + cimag(number);
      parts.sum = small + many[0] + many[1] + parts.first + slow[round];
    }
    CHECK(parts.sum == 3 * round + 22);
  }
  return finish();
}
