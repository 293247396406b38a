// The host must see the mailbox before the interrupt that wakes its server. The checker does not model the host, so this
// looks for the fence.
// Guards hostcall/client.rs: ring
// @llvm 23
// @run --check
// @arch gfx90a
// @opt 2
// @machine-code buffer_wbl2; s_waitcnt vmcnt(0); s_sendmsg
// @stdout-has rung
#include "conformance.h"

int main(void) {
#pragma omp target
  puts("rung");
  return finish();
}
