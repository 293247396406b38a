// A grid-stride loop.
#include "hand_written.h"

enum { N = 1 << SIZE(20, 25) };
static float x[N], y[N];

int main(int argc, char **argv) {
  unsigned teams = team_count(argc, argv), n = N - ONE;
  float a = 1.0f + ONE;
  for (int i = 0; i < n; i++) x[i] = i % 97, y[i] = i % 13;

#pragma omp target teams ompx_bare num_teams(teams) thread_limit(THREADS) map(to : x) map(y) firstprivate(n, a, teams)
  for (unsigned i = TEAM * THREADS + THREAD; i < n; i += teams * THREADS) y[i] += a * x[i];

  for (int i = 0; i < n; i++) EXPECT(y[i] == i % 13 + a * (i % 97));
  return finish();
}
