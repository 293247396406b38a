#include <omp.h>
void run(omp_allocator_handle_t own, int *out) {
#pragma omp target uses_allocators(omp_default_mem_alloc) map(out[0:1])
  {
    int value = 1;
    omp_allocator_handle_t allocator = own;
#pragma omp allocate(value) allocator(allocator)
    *out = value;
  }
}
#pragma omp requires dynamic_allocators

// BEFORE-NOT: @__kmpc_alloc(
// AFTER: warning: {{.*}}own-allocator.c:{{.*}} clang ignores this variable's allocator
