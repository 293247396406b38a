// `lastprivate` names both counters of a triangular nest.
// @variant as-advised
// @flags -DCOUNTERS=i -Werror=backend-plugin
// @variant warned
// @flags -DCOUNTERS=i,j
// @not-with --disable-pass=all
// @build-says `lastprivate` gives a wrong value to a counter that starts from another loop's
// @exit 1
// @variant unmended
// @flags -DCOUNTERS=i,j --disable-pass=slanted-counter -Werror=backend-plugin
// @arch gfx90a
// @opt 2
// @exit 1
#include "conformance.h"

int main(int argc, char **argv) {
  int i = 0, j = 30, rows = 10 * argc;
#pragma omp target parallel for collapse(2) lastprivate(COUNTERS) map(i, j)
  for (i = 0; i < rows; i++)
    for (j = i; j < 30; j++) {}
  CHECK(i == rows && j == 30);
  return finish();
}
