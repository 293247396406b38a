// If a Radeon spreads a team over two compute units, a bare barrier does not order global memory.
// @run --check
// @flags -Xarch_device -mno-cumode
// @arch gfx1030 gfx1100 gfx1200
// @opt 2
// @variant fenced
// @args fenced
// @variant no-release
// @args no-release
// @exit 1
// @stderr not released to the team
// @variant no-acquire
// @args no-acquire
// @exit 1
// @stderr not acquired from the team
#include "support/twins.h"

int main(int argc, char **argv) {
  int releases = !IS(1, "no-release"), acquires = !IS(1, "no-acquire");
  int cells[WIDTH] = {0}, mirrored[WIDTH];
#pragma omp target parallel num_threads(WIDTH) map(cells) map(from : mirrored)
  {
    int thread = omp_get_thread_num();
    cells[thread] = thread + 1;
    if (releases) FENCE(__ATOMIC_RELEASE, "workgroup");
#ifdef __AMDGPU__
    __builtin_amdgcn_s_barrier();
#endif
    if (acquires) FENCE(__ATOMIC_ACQUIRE, "workgroup");
    mirrored[thread] = cells[WIDTH - 1 - thread];
  }
  CHECK(mirrored[0] == WIDTH);
  return finish();
}
