// Each way to take a lock shows a team what the last owner, in another team, wrote.
// Guards src/critical.rs: enter leave
// Guards src/lock.rs: test set unset
// @run --check
// @arch gfx942 gfx1100
// @opt 2
#include "conformance.h"

enum { TEAMS = 4 };

#pragma omp begin declare target
static omp_lock_t lock;
static int count;
#pragma omp end declare target

int main(void) {
#pragma omp target teams distribute parallel for num_teams(TEAMS) thread_limit(1)
  for (int team = 0; team < TEAMS; team++) {
#pragma omp critical
    count++;
  }

#pragma omp target
  omp_init_lock(&lock);

#pragma omp target teams distribute parallel for num_teams(TEAMS) thread_limit(1)
  for (int team = 0; team < TEAMS; team++) {
    omp_set_lock(&lock);
    count++;
    omp_unset_lock(&lock);
  }

#pragma omp target teams distribute parallel for num_teams(TEAMS) thread_limit(1)
  for (int team = 0; team < TEAMS; team++) {
    while (!omp_test_lock(&lock)) {}
    count++;
    omp_unset_lock(&lock);
  }

#pragma omp target
  CHECK(count == 3 * TEAMS);
  return finish();
}
