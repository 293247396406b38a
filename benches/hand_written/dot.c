// A sum in each thread, then each wave, then each team. The last team to finish adds the teams' sums.
#include "hand_written.h"
#include "wave_sum.h"

enum { N = 1 << SIZE(20, 25), MAX_TEAMS = 4096, WAVES = THREADS / WAVE };
static double x[N], y[N], team_sums[MAX_TEAMS];

int main(int argc, char **argv) {
  unsigned teams = team_count(argc, argv), n = N - ONE, finished = 0;
  EXPECT(teams <= MAX_TEAMS);
  double sum = 0, expected = 0;
  for (int i = 0; i < n; i++) x[i] = i % 17, y[i] = i % 5, expected += x[i] * y[i];

#pragma omp target teams ompx_bare num_teams(teams) thread_limit(THREADS) map(to : x, y) map(sum, finished) \
    map(alloc : team_sums) firstprivate(n, teams)
  {
    static double wave_sums[WAVES] __attribute__((loader_uninitialized));
#pragma omp allocate(wave_sums) allocator(omp_pteam_mem_alloc)
    unsigned thread = THREAD;
    double part = 0;
    for (unsigned i = TEAM * THREADS + thread; i < n; i += teams * THREADS) part += x[i] * y[i];
    part = wave_sum(part);
    if (thread % WAVE == WAVE - 1) wave_sums[thread / WAVE] = part;
    team_barrier();
    if (thread < WAVE) {
      unsigned place = 0;
      if (thread == 0) {
        part = wave_sums[0];
        for (int wave = 1; wave < WAVES; wave++) part += wave_sums[wave];
        team_sums[TEAM] = part;
        place = __scoped_atomic_add_fetch(&finished, 1, __ATOMIC_ACQ_REL, __MEMORY_SCOPE_DEVICE);
      }
      if (first_lane(place) == teams) {
        part = 0;
        for (unsigned team = thread; team < teams; team += WAVE) part += team_sums[team];
        part = wave_sum(part);
        if (thread == WAVE - 1) sum += part;
      }
    }
  }

  EXPECT(sum == expected);
  return finish();
}
