// `lastprivate` names a scalar in a combined `target` loop.
// @variant as-advised
// @flags -DCLAUSES=map(tofrom:i) -Werror=backend-plugin
// @variant warned
// @flags -DCLAUSES=
// @build-says lastprivate-scalar.c:20: the last value of a `lastprivate` or `linear` scalar
// @exit 1
// @variant unmended
// @flags -DCLAUSES= --disable-pass=lastprivate-scalar -Werror=backend-plugin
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
