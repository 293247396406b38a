// The optimiser gives up on a kernel. A long one needs more than 256 rounds; here it is allowed only 1.
// @variant mended
// @variant refused
// @flags -Xarch_device -mllvm=-openmp-opt-max-iterations=1
// @opt 2
// @link-error half-spmd.c:25: LLVM's OpenMP optimiser gave up
// @variant as-advised
// @flags -Xarch_device -mllvm=-openmp-opt-max-iterations=1
// @flags -Xarch_device -mllvm=-openmp-opt-disable-spmdization
// @flags -Xoffload-linker -mllvm=-openmp-opt-disable-spmdization
// @opt 2
// @variant unmended
// @no-check the machine code races
// @flags --disable-pass=half-spmd -Xarch_device -mllvm=-openmp-opt-max-iterations=1
// @arch gfx90a
// @opt 2
// @exit 1
// @stderr the check on line
#include "conformance.h"

enum { STEPS = 20 };

int main(int argc, char **argv) {
  int count = 0;
#pragma omp target teams num_teams(1) map(count)
  for (int step = 0; step < STEPS; step++) {
    count += argc;
#pragma omp parallel
    CHECK(count == step + 1);
  }
  CHECK(count == STEPS);
  return finish();
}
