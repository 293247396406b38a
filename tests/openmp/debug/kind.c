// The debug kind is the compile-time flag AND the environment's field. The kernel breaks an assertion.
// @variant both
// @flags -fopenmp-target-debug=3
// @env LIBOMPTARGET_DEVICE_RTL_DEBUG=3
// @exit 1
// @stderr team 0, thread 0: omp_destroy_lock
// @stderr team 0, thread 0: a lock was destroyed while it was set
// @variant flag-only
// @flags -fopenmp-target-debug=3
// @variant field-only
// @env LIBOMPTARGET_DEVICE_RTL_DEBUG=3
// @variant tracing-in-common
// @flags -fopenmp-target-debug=2
// @env LIBOMPTARGET_DEVICE_RTL_DEBUG=3
// @stderr team 0, thread 0: __kmpc_target_deinit
#include "conformance.h"

int main(void) {
  int reached_end = 0;
#pragma omp target parallel num_threads(1) map(reached_end)
  {
    omp_lock_t lock;
    omp_init_lock(&lock);
    omp_set_lock(&lock);
    omp_destroy_lock(&lock);
    reached_end = 1;
  }
  CHECK(reached_end);
  return finish();
}
