// `wave_sum` adds a double over the WAVE lanes of a wave, in registers, and leaves the sum in the last lane.
#pragma once

#ifndef WAVE // The host sizes launches by it, and cannot ask the compiler.
#error "build with -DWAVE=64 for gfx9, or -DWAVE=32 for later processors"
#endif

#ifdef __AMDGPU__
typedef int Halves __attribute__((ext_vector_type(2)));

// DPP controls. A row is 16 lanes.
enum { ROW_SHIFT_RIGHT = 0x110, BROADCAST_LANE_15 = 0x142, BROADCAST_LANE_31 = 0x143 };

// Another lane's `value` in the rows of the mask, and zero elsewhere.
#define DPP(value, control, rows) \
  ({ \
    Halves halves = __builtin_bit_cast(Halves, value); \
    int low = __builtin_amdgcn_update_dpp(0, halves.x, control, rows, 0xf, 1); \
    int high = __builtin_amdgcn_update_dpp(0, halves.y, control, rows, 0xf, 1); \
    __builtin_bit_cast(double, (unsigned long)(unsigned)high << 32 | (unsigned)low); \
  })

#pragma omp begin declare target
static inline double wave_sum(double value) {
  value += DPP(value, ROW_SHIFT_RIGHT + 1, 0xf);
  value += DPP(value, ROW_SHIFT_RIGHT + 2, 0xf);
  value += DPP(value, ROW_SHIFT_RIGHT + 4, 0xf);
  value += DPP(value, ROW_SHIFT_RIGHT + 8, 0xf);
#if WAVE == 64
  value += DPP(value, BROADCAST_LANE_15, 0xa);
  return value + DPP(value, BROADCAST_LANE_31, 0xc);
#else // RDNA has no broadcasts. Each lane reads the last lane of the other row instead.
  Halves own = __builtin_bit_cast(Halves, value);
  Halves other = {__builtin_amdgcn_permlanex16(0, own.x, -1, -1, 1, 0),
                  __builtin_amdgcn_permlanex16(0, own.y, -1, -1, 1, 0)};
  return value + __builtin_bit_cast(double, other);
#endif
}
#pragma omp end declare target
#else
#define wave_sum(value) (value)
#endif
