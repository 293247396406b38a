// Data crosses each fork, join and barrier in both directions. At -O0 the workers run the runtime's loop.
// @run --check
// @variant usual
// @arch gfx90a gfx1100
// @variant split-teams
// @flags -Xarch_device -mno-cumode
// @arch gfx1100
// @opt 0
#include "conformance.h"

enum { WIDTH = 192, ROUNDS = 2 };

#pragma omp begin declare target
static int cells[WIDTH], mirrored[WIDTH], last;

// A barrier that is told nothing about its team.
__attribute__((noinline)) static void orphaned_barrier(void) {
#pragma omp barrier
}

// Each thread passes on what the sequential part left, twice, to a thread of another wave.
__attribute__((always_inline)) static inline void region(int value) {
  int thread = omp_get_thread_num(), partner = omp_get_num_threads() - 1 - thread;
  mirrored[thread] = value + last;
  orphaned_barrier();
  cells[thread] = mirrored[partner] + 1;
}
#pragma omp end declare target

#define PRAGMA(text) _Pragma(#text)
#define KERNEL(start, clause)                                                                      \
  PRAGMA(omp target teams num_teams(1) thread_limit(WIDTH)) {                                      \
    start;                                                                                         \
    cells[0] = cells[100] = 0;                                                                     \
    for (int round = 0; round < rounds; round++) {                                                 \
      last = cells[0];                                                                             \
      int value = cells[100];                                                                      \
      PRAGMA(omp parallel clause firstprivate(value))                                              \
      region(value);                                                                               \
    }                                                                                              \
    CHECK(cells[0] == 3 && cells[100] == 3);                                                       \
  }

int main(int argc, char **argv) {
  int rounds = ROUNDS * argc, all = WIDTH * argc;
  KERNEL(keep_generic_mode(), )
  KERNEL(, )
  KERNEL(, num_threads(128))
  KERNEL(, num_threads(all))

#pragma omp target parallel num_threads(WIDTH)
  {
    int thread = omp_get_thread_num();
    cells[thread] = thread;
#pragma omp barrier
    CHECK(cells[WIDTH - 1 - thread] == WIDTH - 1 - thread);
  }
  return finish();
}
