// The checker does not model what the host sees. So this looks for the fences of system scope round an exchange with
// the host, which on gfx942 have both `sc0` and `sc1`. Those of the port's lock have only `sc1`. The wave's barrier
// before them is no instruction, so it is looked for in the IR.
// Guards hostcall/port.rs: hand_over
// Guards arch/memory.rs: acquire_system
// Guards arch/sync.rs: rejoin_lanes wave_barrier
// @run --check
// @arch gfx942
// @opt 2
// @machine-code buffer_wbl2 sc0 sc1; s_waitcnt vmcnt(0)
// @machine-code buffer_inv sc0 sc1
// @final-ir wave.barrier(); fence syncscope("wavefront") acq_rel; fence release
// @stdout-has thread 0
// @stdout-has thread 63
#include "conformance.h"

int main(void) {
#pragma omp target parallel num_threads(64)
  printf("thread %d\n", omp_get_thread_num());
  return finish();
}
