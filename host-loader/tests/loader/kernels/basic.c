#include "kernel.h"

KERNEL saxpy(float *y, const float *x, float a) { y[global_id(0)] += a * x[global_id(0)]; }

struct pair {
  uint16_t low, high;
};

KERNEL echo(uint64_t *out, uint8_t a, uint64_t b, struct pair c, int32_t d) {
  out[0] = a, out[1] = b, out[2] = c.low, out[3] = c.high, out[4] = d;
}

// Each thread writes its coordinates, a decimal digit for each axis.
KERNEL coordinates(uint32_t *out) {
  uint32_t width = __gpu_num_blocks(0) * __gpu_num_threads(0), height = __gpu_num_blocks(1) * __gpu_num_threads(1);
  out[(global_id(2) * height + global_id(1)) * width + global_id(0)] = global_id(2) * 100 + global_id(1) * 10 + global_id(0);
}

// The dispatch packet's stack and LDS, and the implicit arguments' dimensions and dynamic LDS.
KERNEL sizes(uint32_t *out) {
  const uint32_t *packet = (const uint32_t *)__builtin_amdgcn_dispatch_ptr();
  const uint32_t *implicit = (const uint32_t *)__builtin_amdgcn_implicitarg_ptr();
  out[0] = packet[6], out[1] = packet[7], out[2] = implicit[16], out[3] = implicit[30];
}

uint32_t counters[2] = {10, 20};

KERNEL count(void) { __atomic_fetch_add(&counters[1], 1, __ATOMIC_RELAXED); }

// Neither of two launches can finish until the other has started.
uint32_t arrived;

KERNEL meet(void) {
  __atomic_fetch_add(&arrived, 1, __ATOMIC_SEQ_CST);
  while (__atomic_load_n(&arrived, __ATOMIC_SEQ_CST) < 2)
    __builtin_amdgcn_s_sleep(2);
}
