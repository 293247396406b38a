// `lastprivate` names the counter of a combined `target` loop.
// @variant as-advised
// @flags -DCLAUSES=map(from:i) -Werror=backend-plugin
// @variant warned
// @flags -DCLAUSES=
// @build-says lastprivate-counter.c:20:1: the `lastprivate` value of this loop's counter
// @exit 1
// @variant unmended
// @flags -DCLAUSES= --disable-pass=lastprivate-counter -Werror=backend-plugin
// @arch gfx90a
// @opt 2
// @exit 1
// @stderr the check on line 22
#include "conformance.h"

int main(int argc, char **argv) {
  int i = -1, j, k, count = 100 * argc;
#pragma omp target teams distribute parallel for simd collapse(2)
  for (j = 0; j < count; j++) for (k = 0; k < count; k++) {} // Without the clause, no warning.
#pragma omp target teams distribute parallel for lastprivate(i) CLAUSES
  for (i = 0; i < count; i++) {}
  CHECK(i == count);
  return finish();
}
