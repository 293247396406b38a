// A sequential part's store is in a function of its own, and only the link can rewrite the kernel as SPMD.
// @variant mended
// @variant unmended
// @flags --disable-pass=stale-inputs
// @arch gfx90a
// @opt 2
// @exit 1
// @stderr the check on line
#include "conformance.h"

#pragma omp begin declare target
__attribute__((noinline)) static void set(int *place, int value) { *place = value; }
#pragma omp end declare target

int main(int argc, char **argv) {
  int mapped = 0;
#pragma omp target teams num_teams(1) map(mapped)
  {
    int own;
    set(&own, 6 + argc);
    set(&mapped, argc);
#pragma omp parallel firstprivate(own)
    CHECK(own == 7 && mapped == 1);
  }
  return finish();
}
