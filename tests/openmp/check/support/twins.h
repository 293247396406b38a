// Shared by the programs that test `gcnrt run --check`. Each holds pairs of twins, which the arguments choose among:
// `NAME` runs the corrected twin, and `NAME FAULT` a faulty one. Lines that a report must name are numbered by #line.
#pragma once
#include "conformance.h"
#include <string.h>

#define IS(index, word) (argc > (index) && strcmp(argv[index], word) == 0)

#ifdef __AMDGPU__
#define ASM(...) __asm__ volatile(__VA_ARGS__)
#define FENCE(order, scope) __builtin_amdgcn_fence(order, scope)
#else
#define ASM(...) fail(__LINE__)
#define FENCE(order, scope) fail(__LINE__)
#endif

enum { FLAG, CELL, WIDTH = 128 };

#pragma omp begin declare target
// The team's words in LDS. Unlike a global's, the address of a static local is not sent to the host.
__attribute__((always_inline)) static inline int *tile(void) {
  static __attribute__((address_space(3), loader_uninitialized)) int words[WIDTH];
  return (int *)words;
}
#pragma omp end declare target
