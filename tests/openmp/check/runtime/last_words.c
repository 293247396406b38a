// All the lanes of a wave fail together, and the others must not trap before the first has spoken. LLVM 22 keeps
// that order even without the barriers, so they are looked for in the IR.
// Guards src/report.rs: fatal failed_assertion
// @run --check
// @arch gfx942 gfx1100
// @opt 2
// @final-ir wave.barrier(); fence syncscope("wavefront") acq_rel; br label
// @final-ir wave.barrier(); fence syncscope("wavefront") acq_rel; trap()
// @exit nonzero
// @variant assertion
// @stderr Assertion `argc > 1' failed
// @variant fault
// @args fault
// @stderr an event that is not open
#include "conformance.h"
#include <assert.h>

int main(int argc, char **argv) {
#pragma omp target parallel num_threads(32)
  {
    assert(argc > 1);
    omp_fulfill_event((omp_event_handle_t)0);
  }
  return 0;
}
