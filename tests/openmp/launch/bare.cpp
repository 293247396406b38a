// A bare kernel in three dimensions, with the `ompx_` functions and dynamic LDS.
// @flags -fopenmp-extensions
// @variant plain
// @variant debug
// @flags -g
#include "conformance.h"
#include <ompx.h>

int main() {
  enum { BLOCKS = 2 * 3 * 2, THREADS = 16 * 4 * 2 };
  int visits[BLOCKS][THREADS] = {};
#pragma omp target teams ompx_bare num_teams(2, 3, 2) thread_limit(16, 4, 2) ompx_dyn_cgroup_mem(THREADS * 4) map(visits)
  {
    CHECK(ompx_block_dim(0) == 16 && ompx_block_dim(1) == 4 && ompx_block_dim(2) == 2);
    CHECK(ompx_grid_dim(0) == 2 && ompx_grid_dim(1) == 3 && ompx_grid_dim(2) == 2);
    int me = ompx_thread_id(0) + 16 * (ompx_thread_id(1) + 4 * ompx_thread_id(2));
    int block = ompx_block_id(0) + 2 * (ompx_block_id(1) + 3 * ompx_block_id(2));
    visits[block][me]++;

    int *shared = (int *)llvm_omp_target_dynamic_shared_alloc();
    shared[me] = block + me;
    ompx_sync_block(ompx_acq_rel);
    int opposite = shared[THREADS - 1 - me];
    ompx_sync_block_acq_rel();
    shared[me] = opposite;
    ompx_sync_block_divergent(ompx_seq_cst);
    CHECK(shared[THREADS - 1 - me] == block + me);

    int lanes = __warpSize(), lane = me % lanes;
    unsigned long all = ~0ul >> (64 - lanes);
    CHECK(ompx_ballot_sync(all & ~1ul, lane % 2 == 0) == (0x5555555555555554 & all));
    for (int width = 8; width <= lanes; width *= 2)
      for (int distance = 1; distance < width; distance += 5) {
        int source = lane % width + distance < width ? me + distance : me;
        CHECK(ompx_shfl_down_sync_i(all, me, distance, width) == source);
        CHECK(ompx_shfl_down_sync_f(all, me / 2.f, distance, width) == source / 2.f);
        CHECK(ompx_shfl_down_sync_l(all, me * 0x100000001, distance, width) == source * 0x100000001);
        CHECK(ompx_shfl_down_sync_d(all, me / 3., distance, width) == source / 3.);
      }
  }
  for (auto &block : visits)
    for (int count : block) CHECK(count == 1);
  return finish();
}
