// Some lanes of a wave are done with a region that has no barrier at its end, while others still read the team's size.
// LLVM 22 brings them together even if it is not told to, so that is looked for in the IR.
// Guards src/parallel.rs: run
// @run --check
// @arch gfx942 gfx1100
// @opt 2
// @final-ir wave.barrier()
#include "conformance.h"

enum { THREADS = 128 };

#pragma omp begin declare target
__attribute__((noinline)) static int team_size(void) { return omp_get_num_threads(); }
#pragma omp end declare target

int main(void) {
#pragma omp target parallel thread_limit(THREADS)
  if (omp_get_thread_num() % 2) CHECK(team_size() == THREADS);
  return finish();
}
