// A sequential part that sets a lock or an ICV does so as one thread.
// @variant mended
// @variant unmended
// @flags --disable-pass=guarded-runtime
// @arch gfx90a
// @opt 2
// @exit nonzero
#include "conformance.h"

int main(void) {
  omp_nest_lock_t lock;
#pragma omp target map(alloc : lock)
  {
    omp_init_nest_lock(&lock);
    int depth = omp_test_nest_lock(&lock) + omp_test_nest_lock(&lock);
    omp_set_default_device(3);
#pragma omp parallel firstprivate(depth)
    CHECK(depth == 3 && omp_get_default_device() == 3);
  }
  return finish();
}
