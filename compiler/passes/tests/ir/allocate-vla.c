#include <omp.h>
#pragma omp declare target
int run(int length) {
  int table[length];
#pragma omp allocate(table) allocator(omp_large_cap_mem_alloc)
  return table[length - 1] = 1;
}
#pragma omp end declare target

// BEFORE: @table = internal {{.*}}global i32
// AFTER: error: {{.*}}allocate-vla.c:4:{{.*}} one element
