// Levels, ancestors and team sizes in nested regions, which get one thread. They recurse, which needs `false-norecurse`.
// @not-with --disable-pass=all
#include "conformance.h"

enum { THREADS = 96 };

static void descend(int levels, int outer_thread, int outer_size) {
  int level = omp_get_level();
  if (!levels) return;
#pragma omp parallel num_threads(4)
  {
    CHECK(omp_get_level() == level + 1);
    CHECK(omp_get_thread_num() == 0 && omp_get_num_threads() == 1);
    CHECK(omp_get_active_level() == (outer_size > 1) && omp_in_parallel() == (outer_size > 1));
    CHECK(omp_get_ancestor_thread_num(1) == outer_thread && omp_get_team_size(1) == outer_size);
    CHECK(omp_get_ancestor_thread_num(level + 1) == 0 && omp_get_team_size(level + 1) == 1);
    CHECK(omp_get_ancestor_thread_num(level + 2) == -1 && omp_get_team_size(-1) == -1);
    int sum = 0;
#pragma omp for schedule(dynamic, 3) nowait
    for (int i = 0; i < 10; i++) sum += i;
#pragma omp barrier
#pragma omp single
    sum++;
    CHECK(sum == 46);
    descend(levels - 1, outer_thread, outer_size);
  }
  CHECK(omp_get_level() == level);
}

// Lanes of one wave go to different depths.
static void outermost(int threads) {
  int me = omp_get_thread_num();
  CHECK(omp_get_level() == 1 && omp_get_num_threads() == threads);
  descend(me % 4, me, threads);
  CHECK(omp_get_thread_num() == me && omp_get_ancestor_thread_num(0) == 0 && omp_get_team_size(0) == 1);
}

int main(int argc, char **argv) {
#pragma omp target parallel num_threads(THREADS)
  outermost(THREADS);

#pragma omp target thread_limit(256)
  {
    keep_generic_mode();
    CHECK(omp_get_level() == 0 && !omp_in_parallel() && omp_get_num_threads() == 1 && omp_get_thread_num() == 0);
#pragma omp parallel num_threads(THREADS)
    outermost(THREADS);
#pragma omp parallel if (argc > 1)
    {
      outermost(1);
      descend(2, 0, 1);
    }
    CHECK(omp_get_level() == 0);
  }

  int runs = 0;
#pragma omp target teams num_teams(1) thread_limit(128) map(runs)
#pragma omp parallel if (argc > 1)
  {
    outermost(1);
#pragma omp atomic
    runs++;
  }
  CHECK(runs == 1);
  return finish();
}
