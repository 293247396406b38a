#include <omp.h>
#pragma omp declare target
int run(int index) {
  int table[5];
#pragma omp allocate(table) allocator(omp_large_cap_mem_alloc)
  return table[index] = 1;
}
#pragma omp end declare target

// BEFORE: @table = internal {{.*}}global [5 x i32]
// AFTER-NOT: @table =
// AFTER: call ptr @__kmpc_alloc_shared(i64 20)
