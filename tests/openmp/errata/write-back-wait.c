// A release whose data has already been waited for still waits for the write-back.
// @run --check
// @arch gfx942 gfx950
// @variant mended
// @variant unmended
// @flags --disable-pass=write-back-wait
// @arch gfx942
// @opt 2
// @exit 1
// @stderr not released
#include "conformance.h"

int main(void) {
  int data = 0, flag = 0, seen = 0;
#pragma omp target teams num_teams(2) thread_limit(1) map(data, flag, seen)
  if (omp_get_team_num() == 0) {
    *(volatile int *)&data = 42;
    __atomic_store_n(&flag, 1, __ATOMIC_RELEASE);
  } else {
    while (!__atomic_load_n(&flag, __ATOMIC_ACQUIRE)) {}
    seen = data;
  }
  CHECK(seen == 42);
  return finish();
}
