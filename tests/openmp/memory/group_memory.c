// `dyn_groupprivate` gives each team a block of LDS, or if that is too small, of global memory or none.
// @llvm 23
// @flags -fopenmp-version=61
// @arch gfx90a gfx1100
// @variant lds
// @variant too-large
// @args too-large
// @run --rocm
#include "conformance.h"

#pragma omp begin declare target
static void use(int words, omp_memspace_handle_t space) {
  int *block = omp_get_dyn_gprivate_ptr(0, omp_access_cgroup), team = omp_get_team_num();
  CHECK(omp_get_dyn_gprivate_size(omp_access_cgroup) == 4 * words);
  CHECK(omp_get_dyn_gprivate_memspace(omp_access_cgroup) == space);
  if (words == 0) return;
  CHECK(omp_get_dyn_gprivate_ptr(8, omp_access_cgroup) == block + 2);
  CHECK(omp_get_dyn_gprivate_nofb_ptr(0, omp_access_cgroup) == (space == omp_cgroup_mem_space ? block : 0));
#pragma omp parallel for
  for (int i = 0; i < words; i += 50) block[i] = team + i;
  for (int i = 0; i < words; i += 50) CHECK(block[i] == team + i);
}
#pragma omp end declare target

int main(int argc, char **argv) {
#pragma omp target teams num_teams(3) dyn_groupprivate(4000)
  use(1000, omp_cgroup_mem_space);
#pragma omp target teams num_teams(3)
  use(0, omp_null_mem_space);
  // libomptarget tells these two kernels of LDS that they lack, which the simulator's own HSA library refuses.
  if (argc == 1) return finish();
#pragma omp target teams num_teams(3) dyn_groupprivate(fallback(default_mem) : 80000)
  use(20000, omp_default_mem_space);
#pragma omp target teams num_teams(3) dyn_groupprivate(fallback(null) : 80000)
  use(0, omp_null_mem_space);
  return finish();
}
