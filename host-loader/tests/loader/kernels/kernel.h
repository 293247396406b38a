#include <gpuintrin.h>
#include <stdint.h>

#define KERNEL __gpu_kernel void

static inline uint32_t global_id(int axis) {
  return __gpu_block_id(axis) * __gpu_num_threads(axis) + __gpu_thread_id(axis);
}
