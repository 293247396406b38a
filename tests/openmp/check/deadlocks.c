// Waits that never end.
// @run --check --compute-units 1
// @flags -g
// @arch gfx90a
// @opt 2
// @variant lock
// @args lock
// @variant lock-faulty
// @args lock faulty
// @exit 1
// @stderr deadlock: every wave waits
// @stderr deadlocks.c:100
// @stderr the last write to what it polls
// @variant grid
// @args grid
// @variant grid-faulty
// @args grid faulty
// @exit 1
// @stderr deadlock: every wave waits
// @stderr no room to start the other
// @variant team
// @args team
// @variant team-faulty
// @args team faulty
// @exit 1
// @stderr deadlock: every wave of the team
// @stderr repeats this
#include "support/twins.h"

static void lock(int faulty) {
  int taken = 0, count = 0;
#pragma omp target teams num_teams(2) thread_limit(1) map(taken, count)
  {
#line 100
    while (__atomic_exchange_n(&taken, 1, __ATOMIC_ACQUIRE)) {}
    count++;
    if (!faulty) __atomic_store_n(&taken, 0, __ATOMIC_RELEASE);
  }
  CHECK(count == 2);
}

// A barrier for all teams works only if the device holds them all at once.
static void grid(int teams) {
  int arrived = 0;
#pragma omp target teams num_teams(teams) thread_limit(1) map(arrived)
  {
    __atomic_fetch_add(&arrived, 1, __ATOMIC_RELAXED);
    while (__atomic_load_n(&arrived, __ATOMIC_RELAXED) < teams) {}
  }
  CHECK(arrived == teams);
}

static void team(int faulty) {
#pragma omp target parallel num_threads(WIDTH)
  {
    int thread = omp_get_thread_num();
    tile()[FLAG] = 0;
#pragma omp barrier
    if (thread == 0 && !faulty) __atomic_fetch_add(&tile()[FLAG], 1, __ATOMIC_RELAXED);
    if (thread == WIDTH - 1)
      while (!__atomic_load_n(&tile()[FLAG], __ATOMIC_RELAXED)) {}
#pragma omp barrier
    CHECK(tile()[FLAG] == 1);
  }
}

int main(int argc, char **argv) {
  int faulty = IS(2, "faulty");
  if (IS(1, "lock")) lock(faulty);
  else if (IS(1, "grid")) grid(faulty ? 200 : 4);
  else team(faulty);
  return finish();
}
