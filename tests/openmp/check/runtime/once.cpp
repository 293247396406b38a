// Teams wait while one of them initialises a function's static variable, and then read it.
// Guards libc/src/once.rs: begin finish
// @run --check
// @arch gfx942 gfx1100
// @opt 2
#include "conformance.h"

enum { TEAMS = 4 };

#pragma omp begin declare target
static int arrived;

// It lasts until the others have found the variable unfinished.
static int slowly(int value) {
  while (__atomic_load_n(&arrived, __ATOMIC_RELAXED) < TEAMS) {}
#pragma clang loop unroll(disable)
  for (int turn = 0; turn < 2000; turn++) __asm__ volatile("");
  return value;
}

static int first_of(int value) {
  __atomic_fetch_add(&arrived, 1, __ATOMIC_RELAXED);
  static int first = slowly(value);
  return first;
}
#pragma omp end declare target

int main() {
#pragma omp target teams distribute parallel for num_teams(TEAMS) thread_limit(1)
  for (int team = 0; team < TEAMS; team++) CHECK(first_of(team + 1) > 0);
  return finish();
}
