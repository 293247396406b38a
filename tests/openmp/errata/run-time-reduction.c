// Reductions over sections and arrays whose length is known only at run time.
// @variant mended
// @variant unmended
// @flags --disable-pass=run-time-reduction
// @arch gfx90a
// @opt 0
// @llvm 22
// @link-error Broken module
// @variant unmended-23
// @flags --disable-pass=run-time-reduction
// @arch gfx90a
// @opt 0
// @llvm 23
// @link-error Callee is not a pointer type
#include "conformance.h"

int main(int argc, char **argv) {
  int bins = 5 * argc, total = 0, *count = calloc(bins + 1, sizeof(int));
#pragma omp target teams distribute parallel for reduction(+ : count[1 : bins], total) map(count[: bins + 1])
  for (int i = 0; i < 600; i++) count[1 + i % bins]++, total++;
#pragma omp target parallel for reduction(+ : count[1 : bins]) map(count[: bins + 1])
  for (int i = 0; i < 600; i++) count[1 + i % bins]++;
#pragma omp target map(count[: bins + 1]) thread_limit(128)
  for (int row = 0; row < 6; row++) {
    count[1]++;
#pragma omp parallel for reduction(+ : count[1 : bins])
    for (int i = 0; i < 100; i++) count[1 + i % bins]++;
  }
  CHECK(total == 600 && count[0] == 0);
  for (int b = 1; b <= bins; b++) CHECK(count[b] == 360 + 6 * (b == 1));
  return finish();
}
