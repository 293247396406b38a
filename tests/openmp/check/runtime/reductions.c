// Teams pass their results through the reduction buffer, with a slot each and in rounds, and waves through LDS.
// Guards reduction/mod.rs: over_teams deposit
// @run --check
// @arch gfx942 gfx1100
// @opt 2
#include "conformance.h"

int main(void) {
  // The buffer has 1024 slots.
  for (long teams = 3; teams < 2000; teams += 1100) {
    long sum = 0;
#pragma omp target teams distribute parallel for num_teams(teams) thread_limit(128) reduction(+ : sum)
    for (int i = 0; i < teams * 128; i++) sum += i;
    CHECK(sum == teams * 64 * (teams * 128 - 1));
  }
  return finish();
}
