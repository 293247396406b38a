// Shared by the hand-written kernels. Each does the job of the workload of its name with no runtime, in the shape that
// libomptarget would launch. Build with -fopenmp-extensions, and pass the number of compute units as the argument.
#pragma once
#include "../workloads/workload.h"

enum { THREADS = 256, TEAMS_PER_COMPUTE_UNIT = 4 };

static inline unsigned team_count(int argc, char **argv) {
  EXPECT(argc == 2 && atoi(argv[1]) > 0);
  return TEAMS_PER_COMPUTE_UNIT * atoi(argv[1]);
}

// A product in place of a division, which is exact while the dividend times the divisor is below 2^FRACTION_BITS. The
// reciprocal must fit in 32 bits.
enum { FRACTION_BITS = SIZE(32, 39) };
#define RECIPROCAL(divisor) ((unsigned)(((1ul << FRACTION_BITS) - 1) / (divisor) + 1))
#define QUOTIENT(dividend, reciprocal) ((unsigned)((unsigned long)(dividend) * (reciprocal) >> FRACTION_BITS))

// The workloads hide their sizes from the compiler behind `argc`, which is 1 there.
#define ONE (argc - 1)

#ifdef __AMDGPU__
#define THREAD __builtin_amdgcn_workitem_id_x()
#define TEAM __builtin_amdgcn_workgroup_id_x()
#define first_lane(value) __builtin_amdgcn_readfirstlane(value)
#define team_barrier() \
  (__builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup"), \
   __builtin_amdgcn_s_barrier(), \
   __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup"))
#else // The host never runs a kernel, but must compile it to capture the same variables.
#define THREAD 0u
#define TEAM 0u
#define first_lane(value) (value)
#define team_barrier()
#endif
