// Each thread and each team has its own copy of a local variable that `allocate` names.
// @variant mended
// @variant unmended
// @flags --disable-pass=allocate-global
// @arch gfx90a
// @opt 0
// @exit nonzero
#include "conformance.h"

int main(int argc, char **argv) {
  int x = 7 * argc;
#pragma omp target parallel num_threads(128) private(x) allocate(omp_low_lat_mem_alloc : x) uses_allocators(omp_low_lat_mem_alloc)
  {
    int large[500];
#pragma omp allocate(large) allocator(omp_large_cap_mem_alloc)
    x = large[499] = omp_get_thread_num();
#pragma omp barrier
    CHECK(*(volatile int *)&x == omp_get_thread_num() && *(volatile int *)&large[499] == x);
  }
#pragma omp target teams num_teams(4) thread_limit(128)
  {
    int shared[2];
#pragma omp allocate(shared) allocator(omp_cgroup_mem_alloc)
    shared[1] = omp_get_team_num();
#pragma omp parallel
    CHECK(shared[1] == omp_get_team_num());
  }
#pragma omp target firstprivate(x) allocate(omp_const_mem_alloc : x) uses_allocators(omp_const_mem_alloc)
  CHECK(x == 7);
  return finish();
}
