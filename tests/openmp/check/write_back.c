// gfx942 has several L2 caches, so waiting for a store does not release it to the device.
// @run --check
// @arch gfx942
// @variant written-back
// @args written-back
// @variant waited-for
// @args waited-for
// @exit 1
// @stderr not released to the device
#include "support/twins.h"

int main(int argc, char **argv) {
  int writes_back = IS(1, "written-back"), data = 0, flag = 0, seen = 0;
#pragma omp target teams num_teams(2) thread_limit(1) map(data, flag, seen)
  if (omp_get_team_num() == 0) {
    data = 42;
    if (writes_back) ASM("buffer_wbl2 sc1" ::: "memory");
    ASM("s_waitcnt vmcnt(0)" ::: "memory");
    __atomic_store_n(&flag, 1, __ATOMIC_RELAXED);
  } else {
    while (!__atomic_load_n(&flag, __ATOMIC_ACQUIRE)) {}
    seen = data;
  }
  CHECK(seen == 42);
  return finish();
}
