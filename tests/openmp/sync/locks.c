// Locks exclude each thread, across waves and teams.
#include "conformance.h"

enum { TEAMS = 3, THREADS = 192, LOCKS = 64 };
static omp_lock_t locks[LOCKS];
static omp_nest_lock_t nests[LOCKS];
static int counts[LOCKS], single;

int main(void) {
#pragma omp target data map(locks, nests, counts, single)
  {
#pragma omp target parallel for
    for (int i = 0; i < LOCKS; i++) {
      i % 2 ? omp_init_lock(&locks[i]) : omp_init_lock_with_hint(&locks[i], omp_sync_hint_contended);
      i % 2 ? omp_init_nest_lock(&nests[i]) : omp_init_nest_lock_with_hint(&nests[i], omp_sync_hint_none);
    }

#pragma omp target teams num_teams(TEAMS) thread_limit(THREADS)
#pragma omp parallel
    {
      // The lanes of a wave want different locks, and each wave wants them in another order.
      int me = omp_get_thread_num(), index = (me * (2 * (me / 64) + 1) + omp_get_team_num()) % LOCKS;
      omp_set_lock(&locks[index]);
      counts[index]++;
      CHECK(!omp_test_lock(&locks[index]));
      omp_unset_lock(&locks[index]);
    }

#pragma omp target teams num_teams(TEAMS) thread_limit(THREADS) map(single)
#pragma omp parallel
    {
      int index = omp_get_thread_num() % LOCKS;
      omp_set_nest_lock(&nests[index]);
      CHECK(omp_test_nest_lock(&nests[index]) == 2);
      omp_set_nest_lock(&nests[index]);
      omp_unset_nest_lock(&nests[index]);
      omp_unset_nest_lock(&nests[index]);
      counts[index]++;
      omp_unset_nest_lock(&nests[index]);

      // All lanes want one lock. The region is inside the loop, so each owner gets to its end.
      for (volatile int done = 0; !done;)
        if (omp_test_lock(&locks[0])) {
          single++;
          omp_unset_lock(&locks[0]);
          done = 1;
        }
    }

#pragma omp target parallel num_threads(2)
    {
      if (omp_get_thread_num() == 0) omp_set_nest_lock(&nests[0]);
#pragma omp barrier
      CHECK(omp_test_nest_lock(&nests[0]) == (omp_get_thread_num() == 0 ? 2 : 0));
#pragma omp barrier
#pragma omp masked
      {
        omp_unset_nest_lock(&nests[0]), omp_unset_nest_lock(&nests[0]);
        omp_destroy_nest_lock(&nests[0]), omp_destroy_lock(&locks[0]);
      }
    }
  }
  for (int i = 0; i < LOCKS; i++) CHECK(counts[i] == 2 * TEAMS * THREADS / LOCKS);
  CHECK(single == TEAMS * THREADS);
  return finish();
}
