// Shared by the conformance programs. A program checks on the device or on the host, and ends with `return finish();`.
#pragma once
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>

#pragma omp begin declare target
// The line of a check that failed on the device, or 0. It is no call, so that the checks leave the kernel's mode alone.
int failed_line;

// The optimiser cannot guard a call of this, and so leaves a kernel that calls it in generic mode.
static inline void keep_generic_mode(void) {
  omp_set_max_active_levels(1);
}
#pragma omp end declare target

#ifdef __AMDGPU__
#define CHECK(condition) ((condition) ? (void)0 : (void)__atomic_exchange_n(&failed_line, __LINE__, __ATOMIC_RELAXED))
// In generic mode the block has a wave more than the team. The optimiser would answer a direct question too early.
#define IS_SPMD() (omp_get_thread_limit() == __builtin_amdgcn_workgroup_size_x())
#else
#define CHECK(condition) ((condition) ? (void)0 : fail(__LINE__))
#define IS_SPMD() (fail(__LINE__), 0)
#endif

static inline void fail(int line) {
  fprintf(stderr, "the check on line %d failed\n", line);
  exit(1);
}

static inline int finish(void) {
  CHECK(omp_get_num_devices() > 0);
  for (int device = 0; device < omp_get_num_devices(); device++) {
#pragma omp target update from(failed_line) device(device)
    if (failed_line) fail(failed_line);
  }
  return 0;
}
