// Routines in which a thread acts as itself are not run by every thread when the sequential part calls them.
#include "conformance.h"

int main(void) {
  // Were every lane to claim a block and one to free it, the heap would move on with each launch.
  long first = 0, address = 0;
  for (int launch = 0; launch < 3; launch++) {
#pragma omp target map(address)
    {
      int *block = malloc(1024);
#pragma omp parallel for
      for (int i = 0; i < 256; i++) block[i] = i;
      address = (long)block;
      free(block);
    }
    if (!launch) first = address;
    CHECK(address == first);
  }

  omp_nest_lock_t lock;
#pragma omp target map(alloc : lock)
  {
    omp_init_nest_lock(&lock);
    omp_set_nest_lock(&lock);
    int depth = omp_test_nest_lock(&lock);
#pragma omp parallel firstprivate(depth)
    CHECK(depth == 2);
  }

#pragma omp target
  {
    omp_set_default_device(3);
#pragma omp parallel
    CHECK(omp_get_default_device() == 3);
  }
  return finish();
}
