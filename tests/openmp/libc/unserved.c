// An image that nobody serves traps in its first host call. With assertions on, so does any call that is not answered.
// @opt 2
// @exit nonzero
// @stderr trap
// @timeout 25
// @simulator-only only the simulator names the trap
// @flags -fopenmp-target-debug=1
// @variant never-connected
// @args 0
// @variant never-answered
// @args 1
// @variant no-longer-answered
// @args served 1
// @env LIBOMPTARGET_DEVICE_RTL_DEBUG=1
// @stdout served
#include "conformance.h"
#include <stdint.h>

struct client {
  uint32_t port_count;
#if __clang_major__ >= 23
  void *doorbell;
#endif
  uint32_t *inbox, *outbox;
};

#pragma omp begin declare target
static void cut_off(int stays_connected) {
#ifdef __AMDGPU__
  extern struct client __llvm_rpc_client;
  extern uint64_t __omp_rtl_device_environment[];
  // Mailboxes that the host does not watch.
  static uint32_t words[2];
  __llvm_rpc_client.port_count = stays_connected;
  __llvm_rpc_client.inbox = words, __llvm_rpc_client.outbox = words + 1;
  // A clock frequency of a hundredth makes the wait that much shorter.
  __omp_rtl_device_environment[2] /= 100;
#endif
}
#pragma omp end declare target

int main(int argc, char **argv) {
  int stays_connected = atoi(argv[argc - 1]);
  if (argc > 2) {
#pragma omp target
    puts("served");
  }
  fflush(stdout);
#pragma omp target
  cut_off(stays_connected);
#pragma omp target
  puts("lost");
  return finish();
}
