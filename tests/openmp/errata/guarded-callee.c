// A sequential part calls one function on the team's memory, and on a variable that each thread would have.
// @variant mended
// @variant unmended
// @flags --disable-pass=guarded-callee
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
    int own[2] = {0, 0};
    set(&own[argc % 2], 7);
    set(&mapped, argc);
    int value = own[1];
#pragma omp parallel firstprivate(value)
    CHECK(value == 7 && mapped == 1);
  }
  return finish();
}
