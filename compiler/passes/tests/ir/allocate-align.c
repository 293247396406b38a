// FLAGS: -fopenmp-version=51
#include <omp.h>
#pragma omp declare target
int run(int index) {
  int table[5];
#pragma omp allocate(table) allocator(omp_thread_mem_alloc) align(256)
  return table[index] = 1;
}
#pragma omp end declare target

// BEFORE: %table = alloca [5 x i32], align {{4|16}},
// AFTER: %table = alloca [5 x i32], align 256,
