// The entry points that LLVM's own device runtime has and no compiler calls.
// @arch gfx90a
// @opt 2
// @env LIBOMPTARGET_SHARED_MEMORY_SIZE=64
#include "conformance.h"

#pragma omp begin declare target
void *llvm_omp_get_dynamic_shared(void), *__kmpc_get_dynamic_shared(void);
void __kmpc_begin_sharing_variables(void ***list, size_t count), __kmpc_get_shared_variables(void ***list);
void __kmpc_end_sharing_variables(void);
void __kmpc_parallel_spmd(void *location, int threads, void *body, void **captured, long count);
void __kmpc_push_num_teams(void *location, int thread, int teams, int thread_limit);
void __kmpc_omp_wait_deps(void *location, int thread, int count, void *list, int more, void *others);
void __llvm_profile_register_function(void *), __llvm_profile_register_names_function(void *, long);
void __llvm_profile_instrument_memop(long, void *, int);

void count_threads(int *thread, int *bound, int *count) {
  __atomic_fetch_add(count, omp_get_num_threads(), __ATOMIC_RELAXED);
}

void sequential(void), in_all_threads(int *count);
#pragma omp end declare target

#ifdef __AMDGPU__
#pragma omp begin declare target
void sequential(void) {
  CHECK(!omp_get_uid_from_device(0) && omp_get_device_from_uid("GPU-0") == omp_invalid_device);
  void *shared = llvm_omp_target_dynamic_shared_alloc();
  CHECK(llvm_omp_get_dynamic_shared() == shared && __kmpc_get_dynamic_shared() == shared);
  for (size_t count = 2; count <= 200; count *= 100) {
    void **list, **seen;
    __kmpc_begin_sharing_variables(&list, count);
    list[count - 1] = shared;
    __kmpc_get_shared_variables(&seen);
    CHECK(seen[count - 1] == shared);
    __kmpc_end_sharing_variables();
  }
  __kmpc_push_num_teams(0, 0, 4, 4), __kmpc_omp_wait_deps(0, 0, 0, 0, 0, 0);
  __llvm_profile_register_function(0), __llvm_profile_register_names_function(0, 0), __llvm_profile_instrument_memop(0, 0, 0);
  CHECK(omp_get_num_teams() == 1);
}

void in_all_threads(int *count) { __kmpc_parallel_spmd(0, -1, count_threads, (void **)&count, 1); }
#pragma omp end declare target
#else
void sequential(void) {}
void in_all_threads(int *count) {}
#endif

int main(void) {
  int count = 0;
#pragma omp target
  keep_generic_mode(), sequential();
  // Inside a region, each thread opens one of its own.
#pragma omp target parallel num_threads(5) map(count)
  in_all_threads(&count);
  CHECK(count == 5);
  return finish();
}
