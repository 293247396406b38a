// Data crosses each fork, join and barrier, in LDS and in global memory. At -O0 the workers run the runtime's loop.
// Guards arch/sync.rs: workgroup_barrier aligned_barrier
// Guards src/barrier.rs: wait count_waves
// Guards src/kernel.rs: start
// Guards src/parallel.rs: run fork_block
// Guards src/workers.rs: fork serve
// Guards exports/kernel.rs: __kmpc_barrier_simple_generic __kmpc_barrier_simple_spmd
// Guards exports/synchronisation.rs: __kmpc_barrier
// @run --check
// @variant usual
// @arch gfx90a gfx1100
// @variant split-teams
// @flags -Xarch_device -mno-cumode
// @arch gfx1100
// @opt 0
#include "../support/twins.h"

enum { MOST = 2 * WIDTH };

#pragma omp begin declare target
static int cells[MOST], mirrored[MOST], last;

// A barrier that is told nothing about its team.
__attribute__((noinline)) static void orphaned_barrier(void) {
#pragma omp barrier
}
#pragma omp end declare target

#define PRAGMA(text) _Pragma(#text)

// Each thread passes on what the sequential part left, twice, to a thread of another wave.
#define REGION                                                                                     \
  {                                                                                                \
    int thread = omp_get_thread_num(), partner = omp_get_num_threads() - 1 - thread;               \
    int passed = value + last;                                                                     \
    if (thread < WIDTH) tile()[thread] = passed;                                                   \
    PRAGMA(omp barrier)                                                                            \
    mirrored[thread] = tile()[partner % WIDTH];                                                    \
    orphaned_barrier();                                                                            \
    cells[thread] = mirrored[partner] + 1;                                                         \
  }

#define KERNEL(start, clause)                                                                      \
  PRAGMA(omp target teams num_teams(1) thread_limit(MOST)) {                                       \
    start;                                                                                         \
    cells[0] = cells[100] = 0;                                                                     \
    for (int round = 0; round < rounds; round++) {                                                 \
      int value = cells[100];                                                                      \
      last = cells[0];                                                                             \
      PRAGMA(omp parallel clause firstprivate(value))                                              \
      REGION                                                                                       \
    }                                                                                              \
    CHECK(cells[0] == 3 && cells[100] == 3);                                                       \
  }

int main(int argc, char **argv) {
  // The optimiser does not know these.
  int rounds = 2 * argc, all = MOST * argc, value = argc;
  // The optimiser cannot guard assembly, and so leaves this one in generic mode.
  KERNEL(ASM(""), )
  KERNEL(, )
  KERNEL(, num_threads(WIDTH))
  KERNEL(, num_threads(all))

  // A sequential part that only reads has no barriers of the optimiser's.
#pragma omp target teams num_teams(1) thread_limit(MOST)
  for (int round = 0; round < rounds; round++) {
    int before = cells[100];
#pragma omp parallel firstprivate(before)
    cells[omp_get_thread_num()] = before + 1;
  }

#pragma omp target parallel thread_limit(MOST)
  REGION
  return finish();
}
