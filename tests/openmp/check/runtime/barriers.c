// Data crosses the barriers of `ompx.h`, and the one of a region that can be cancelled, which clang does not call.
// Guards exports/ompx.rs: ompx_sync_block ompx_sync_block_acq_rel ompx_sync_block_divergent
// Guards exports/synchronisation.rs: __kmpc_cancel_barrier
// @run --check
// @arch gfx942 gfx1100
// @opt 2
#include "conformance.h"
#include <ompx.h>

enum { THREADS = 128 };

#pragma omp begin declare target
#ifdef __AMDGPU__
int __kmpc_cancel_barrier(void *location, int context);
#else
#define __kmpc_cancel_barrier(...) fail(__LINE__)
#endif
static int cells[4][THREADS];
#pragma omp end declare target

#define MIRROR(row, barrier)                                                                       \
  cells[row][omp_get_thread_num()] = 1;                                                            \
  barrier;                                                                                         \
  CHECK(cells[row][THREADS - 1 - omp_get_thread_num()] == 1);

int main(void) {
#pragma omp target parallel num_threads(THREADS) thread_limit(THREADS)
  {
    MIRROR(0, ompx_sync_block(ompx_acq_rel))
    MIRROR(1, ompx_sync_block_acq_rel())
    MIRROR(2, ompx_sync_block_divergent(ompx_acq_rel))
    MIRROR(3, __kmpc_cancel_barrier(NULL, 0))
  }
  return finish();
}
