#include "kernel.h"

// Takes about 1000 bytes of stack for each level, and returns `depth`.
[[gnu::noinline]] static uint32_t descend(uint32_t depth) {
  volatile uint8_t frame[984];
  frame[depth] = 1;
  return depth ? descend(depth - 1) + frame[depth] : 0;
}

KERNEL recurse(uint32_t *out, uint32_t depth) { *out = descend(depth); }

// Fills `words` of LDS, and has each thread copy out what another wrote.
static void exchange(__gpu_local uint32_t *lds, uint32_t *out, uint32_t words) {
  for (uint32_t i = __gpu_thread_id(0); i < words; i += __gpu_num_threads(0))
    lds[i] = i * 3;
  __gpu_sync_threads();
  for (uint32_t i = __gpu_thread_id(0); i < words; i += __gpu_num_threads(0))
    out[words - 1 - i] = lds[words - 1 - i];
}

#ifdef __gfx950__
[[clang::loader_uninitialized]] static __gpu_local uint32_t whole[163840 / 4];

KERNEL static_lds(uint32_t *out, uint32_t words) { exchange(whole, out, words); }
#endif

extern __gpu_local uint32_t dynamic[];

KERNEL dynamic_lds(uint32_t *out, uint32_t words) { exchange(dynamic, out, words); }
