// `critical` excludes every thread of every team, and a flag with flushes hands data to another team.
#include "conformance.h"

enum { TEAMS = 5, THREADS = 130 };

int main(void) {
  int plain = 0, named = 0;
#pragma omp target teams num_teams(TEAMS) thread_limit(THREADS) map(plain, named)
#pragma omp parallel
  {
#pragma omp critical
    plain++;
    if (omp_get_thread_num() % 2) {
#pragma omp critical(odd) hint(omp_sync_hint_contended)
      {
#pragma omp critical
        plain++;
        named++;
      }
    }
  }
  CHECK(plain == TEAMS * THREADS * 3 / 2 && named == TEAMS * THREADS / 2);

  int data = 0, ready = 0;
#pragma omp target teams num_teams(2) map(data, ready)
#pragma omp parallel num_threads(1)
  if (omp_get_team_num() == 0) {
    data = 42;
#pragma omp flush
    __atomic_fetch_add(&ready, 1, __ATOMIC_RELAXED);
  } else {
    while (!__atomic_load_n(&ready, __ATOMIC_RELAXED)) continue;
#pragma omp flush
    CHECK(data == 42);
  }
  return finish();
}
