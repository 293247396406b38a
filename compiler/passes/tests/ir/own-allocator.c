#include <omp.h>
#pragma omp requires dynamic_allocators
void run(omp_allocator_handle_t own, int *out) {
#pragma omp target map(out[0:1])
  {
    int value = 1;
    omp_allocator_handle_t allocator = own;
#pragma omp allocate(value) allocator(allocator)
    *out = value;
  }
}

// BEFORE-NOT: @__kmpc_alloc(
// AFTER: warning: {{.*}}own-allocator.c:{{.*}} clang ignores this variable's allocator
