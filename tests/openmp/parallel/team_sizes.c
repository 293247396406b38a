// Teams of one thread, of less than a wave and of no whole number of waves, in both modes.
#include "conformance.h"
#include "generic_team.h"
#include <ompx.h>

enum { TEAMS = 3, MOST = 256, N = 1000 };
static int cell[TEAMS][MOST], visits[TEAMS][N], size[TEAMS], sum[TEAMS];

// Every kind of construct that depends on the team's size.
static void region(int team, int (*cell)[MOST], int (*visits)[N], int *size, int *sum) {
  int me = omp_get_thread_num(), threads = omp_get_num_threads();
  for (int round = 1; round <= 3; round++) {
    cell[team][me] = round * 1000 + me;
#pragma omp barrier
    CHECK(cell[team][threads - 1 - me] == round * 1000 + threads - 1 - me);
#pragma omp barrier
  }
#pragma omp for schedule(static) nowait
  for (int i = 0; i < N; i++) visits[team][i] = 1;
#pragma omp barrier
#pragma omp for schedule(dynamic, 2)
  for (int i = 0; i < N; i++) visits[team][i] += 2;
  int *total = &sum[team];
#pragma omp for reduction(+ : total[0 : 1])
  for (int i = 0; i < N; i++) total[0] += i;
#pragma omp single
  size[team] = threads;
}

static void verify(int threads) {
  for (int team = 0; team < TEAMS; team++) {
    CHECK(size[team] == threads);
    CHECK(sum[team] == N * (N - 1) / 2);
    for (int i = 0; i < N; i++) CHECK(visits[team][i] == 3);
    size[team] = sum[team] = 0;
  }
}

#define TEAMS_OF(limit) target teams num_teams(TEAMS) thread_limit(limit) map(cell, visits, size, sum)
#define REGION region(omp_get_team_num(), cell, visits, size, sum)

int main(void) {
  static const int sizes[] = {1, 2, 7, 32, 33, 63, 64, 65, 100, 129, 191};
  for (unsigned index = 0; index < sizeof sizes / sizeof *sizes; index++) {
    int threads = sizes[index];
#pragma omp TEAMS_OF(threads)
#pragma omp parallel
    {
      CHECK(IS_SPMD());
      REGION;
    }
    verify(threads);

    // A team that leaves some of the block's waves out.
#pragma omp TEAMS_OF(MOST)
    {
      sum[omp_get_team_num()] = 0;
#pragma omp parallel num_threads(threads)
      REGION;
      CHECK(size[omp_get_team_num()] == threads);
    }
    verify(threads);

#pragma omp TEAMS_OF(threads)
    {
      keep_generic_mode();
      CHECK(!IS_SPMD());
#pragma omp parallel
      REGION;
    }
    verify(generic_team(threads));
  }

  // With a constant limit, the host adds no wave for the main thread.
  int wave;
#pragma omp target map(from : wave)
  wave = __warpSize();
#define CONSTANT_LIMIT(limit)                                                                    \
  PRAGMA(omp TEAMS_OF(limit)) {                                                                  \
    keep_generic_mode();                                                                         \
    PRAGMA(omp parallel) REGION;                                                                 \
  }                                                                                              \
  verify(limit > wave ? limit - wave : 1)
#define PRAGMA(text) EXPANDED(text)
#define EXPANDED(...) _Pragma(#__VA_ARGS__)
  CONSTANT_LIMIT(1);
  CONSTANT_LIMIT(20);
  CONSTANT_LIMIT(100);
  return finish();
}
