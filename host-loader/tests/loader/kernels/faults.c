#include "kernel.h"

KERNEL store(uint32_t *address) { *address = 1; }

KERNEL trap(void) { __builtin_trap(); }

volatile uint32_t started, released;

KERNEL wait(void) {
  started = 1;
  while (!released)
    ;
}

// Hands the first port of the host-call client over, for a call that does not exist.
struct {
  uint32_t ports, *inbox, *outbox;
  struct {
    uint64_t lanes, opcode;
  } *headers;
  uint64_t packets, locks[64];
} __llvm_rpc_client;

KERNEL strange_call(void) {
  __llvm_rpc_client.headers->lanes = 1, __llvm_rpc_client.headers->opcode = 0x1234;
  __atomic_store_n(__llvm_rpc_client.outbox, 1, __ATOMIC_RELEASE);
  while (!__atomic_load_n(__llvm_rpc_client.inbox, __ATOMIC_ACQUIRE))
    ;
}
