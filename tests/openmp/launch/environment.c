// Each device's kernels read back what libomptarget wrote into that device's environment.
// @run --devices 3 --compute-units 4
// @env LIBOMPTARGET_SHARED_MEMORY_SIZE=768 LIBOMPTARGET_DEVICE_RTL_DEBUG=3
#include "conformance.h"

struct Environment {
  unsigned debug_kind, devices, device, dynamic_lds;
  unsigned long frequency, indirect_table, indirect_count, parallelism;
};

// The host's copies are never called.
#ifdef __AMDGPU__
#pragma omp begin declare target device_type(nohost)
extern struct Environment __omp_rtl_device_environment __attribute__((visibility("protected")));
#pragma omp end declare target
static struct Environment *own_environment(void) { return &__omp_rtl_device_environment; }
void *__llvm_omp_indirect_call_lookup(void *);
#else
static struct Environment *own_environment(void) { return 0; }
static void *__llvm_omp_indirect_call_lookup(void *function) { return function; }
#endif

int twice(int x) { return 2 * x; }
int square(int x) { return x * x; }
int negate(int x) { return -x; }
#pragma omp declare target to(twice, square, negate) indirect

int main(void) {
  CHECK(omp_get_num_devices() == 3);
  unsigned long host_addresses[] = {(unsigned long)twice, (unsigned long)square, (unsigned long)negate};
  for (int device = 0; device < 3; device++) {
#pragma omp target device(device)
    {
      struct Environment *environment = own_environment();
      CHECK(environment->debug_kind == 3 && environment->dynamic_lds == (__clang_major__ < 23 ? 768 : 0));
      CHECK(environment->devices == 3 && omp_get_num_devices() == 3 && omp_get_initial_device() == 3);
      CHECK(environment->device == device && omp_get_device_num() == device);
      CHECK(environment->frequency >= 1000000 && omp_get_wtick() == 1.0 / environment->frequency);
      CHECK(environment->parallelism >= 4 && environment->parallelism % 4 == 0);
      CHECK(omp_get_num_procs() % environment->parallelism == 0 && omp_get_num_procs() >= 32 * 4);
      CHECK(environment->indirect_table != 0 && environment->indirect_count == 3);
      int results[] = {10, 25, -5};
      for (int i = 0; i < 3; i++)
        CHECK(((int (*)(int))__llvm_omp_indirect_call_lookup((void *)host_addresses[i]))(5) == results[i]);
      CHECK(__llvm_omp_indirect_call_lookup(results) == results);
    }
  }
  return finish();
}
