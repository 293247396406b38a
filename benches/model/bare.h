// Kernels with no runtime, on buffers that stay on the device. Build with -fopenmp-extensions.
#pragma once
#include <string.h>

#include "../workloads/workload.h"

#ifdef __AMDGPU__
#define THREAD(axis) ((int)__builtin_amdgcn_workitem_id_##axis())
#define TEAM(axis) ((int)__builtin_amdgcn_workgroup_id_##axis())
#define team_barrier() \
  (__builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup"), \
   __builtin_amdgcn_s_barrier(), \
   __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup"))
#else // The host never runs a kernel, but must compile it to capture the same variables.
#define THREAD(axis) 0
#define TEAM(axis) 0
#define team_barrier()
#endif

#define PRAGMA(text) _Pragma(#text)
#define KERNEL(...) PRAGMA(omp target teams ompx_bare __VA_ARGS__)
#define IN_LDS(type, name, ...) \
  static type name __VA_ARGS__ __attribute__((loader_uninitialized)); \
  PRAGMA(omp allocate(name) allocator(omp_pteam_mem_alloc))

static inline void *on_device(size_t bytes) {
  void *buffer = omp_target_alloc(bytes, 0);
  EXPECT(buffer);
  return buffer;
}

// One element of a buffer.
#define FETCH(buffer, index) \
  ({ \
    typeof(*(buffer)) element; \
    EXPECT(!omp_target_memcpy(&element, buffer, sizeof element, 0, (index) * sizeof element, omp_get_initial_device(), 0)); \
    element; \
  })
