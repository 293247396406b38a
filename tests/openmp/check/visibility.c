// One team hands data to another through a flag. Both fences are needed, and both for the whole device.
// @run --check
// @flags -g
// @arch gfx906 gfx90a gfx942 gfx1030 gfx1100 gfx1200
// @opt 2
// @variant fenced
// @args fenced
// @variant no-release
// @args no-release
// @exit 1
// @stderr not released to the device
// @stderr visibility.c:100
// @stderr visibility.c:200
// @stderr repeats this
// @variant no-acquire
// @args no-acquire
// @exit 1
// @stderr not acquired from the device
// @stderr visibility.c:100
// @stderr visibility.c:200
// @variant team-acquire
// @args team-acquire
// @exit 1
// @stderr not acquired from the device
#include "support/twins.h"

int main(int argc, char **argv) {
  int releases = !IS(1, "no-release"), acquires = !IS(1, "no-acquire"), narrow = IS(1, "team-acquire");
  int data = 0, flag = 0, seen = 0;
#pragma omp target teams num_teams(2) thread_limit(1) map(data, flag, seen)
  if (omp_get_team_num() == 0) {
#line 100
    data = 42;
    if (releases) FENCE(__ATOMIC_RELEASE, "agent");
    __atomic_store_n(&flag, 1, __ATOMIC_RELAXED);
  } else {
    while (!__atomic_load_n(&flag, __ATOMIC_RELAXED)) {}
    if (narrow) FENCE(__ATOMIC_ACQUIRE, "workgroup");
    else if (acquires) FENCE(__ATOMIC_ACQUIRE, "agent");
#line 200
    seen = data;
  }
  CHECK(seen == 42);
  return finish();
}
