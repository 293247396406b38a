// Data crosses barriers that only one wave takes part in. They are no instruction, but without them the compiler would
// reuse what a thread read before, since the thread itself writes another word.
// Guards src/barrier.rs: wait
// Guards exports/synchronisation.rs: __kmpc_syncwarp
// @no-check a thread reads its neighbour's word while that one writes it
// @arch gfx90a gfx1100
// @opt 2
#include "conformance.h"
#include <stdint.h>

enum { LANES = 32 };

#pragma omp begin declare target
#ifdef __AMDGPU__
void __kmpc_syncwarp(uint64_t lanes);
#else
#define __kmpc_syncwarp(lanes) fail(__LINE__)
#endif
static int cells[LANES + 1];
#pragma omp end declare target

#define PASS_DOWN(barrier)                                                                         \
  {                                                                                                \
    int *own = &cells[omp_get_thread_num()], before = own[1];                                      \
    own[0] = 1;                                                                                    \
    barrier;                                                                                       \
    CHECK(own[1] == (own + 1 < cells + LANES) && before == 0);                                       \
  }

int main(void) {
#pragma omp target parallel thread_limit(LANES)
  PASS_DOWN(__kmpc_syncwarp(UINT32_MAX))

#pragma omp target
  for (int i = 0; i < LANES; i++) cells[i] = 0;

#pragma omp target teams num_teams(1) thread_limit(256)
  {
    keep_generic_mode();
#pragma omp parallel num_threads(LANES)
    PASS_DOWN(_Pragma("omp barrier"))
  }
  return finish();
}
