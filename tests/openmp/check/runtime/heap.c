// Memory passes from team to team: as blocks of a slab, as a slab that is new, and as one that has been retired.
// Guards heap/gpu.rs: acquire release
// Guards heap/slab.rs: create accept free retire
// Guards src/wave_lock.rs: hold
// @run --check
// @arch gfx942 gfx1100
// @opt 2
#include "conformance.h"

enum { TEAMS = 16, ROUNDS = 24 };

int main(void) {
#pragma omp target teams distribute parallel for num_teams(TEAMS) thread_limit(1)
  for (int team = 0; team < TEAMS; team++) {
    for (int round = 0; round < ROUNDS; round++) {
      // A block that is larger than the heap makes it retire the empty slabs before it grows.
      size_t bytes = team == 0 ? 9 << 20 : 16 << round % 6;
      int *block = malloc(bytes);
      CHECK(block);
      block[0] = team + 1;
      __asm__ volatile("" ::: "memory");
      free(block);
    }
  }

  // Blocks that are kept use up slab after slab. The pauses let a wave find one while its maker still holds the lock.
#pragma omp target teams distribute parallel for num_teams(TEAMS) thread_limit(16)
  for (int thread = 0; thread < 16 * TEAMS; thread++) {
    for (int round = 0; round < 8 * ROUNDS; round++) {
      int *volatile block = malloc(16);
      CHECK(block);
#pragma clang loop unroll(disable)
      for (int turn = 0; turn < 1000; turn++) __asm__ volatile("");
    }
  }
  return finish();
}
