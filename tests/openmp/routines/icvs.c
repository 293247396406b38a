// Control variables are inherited by inner tasks, and their changes stay there.
// @flags -Wno-deprecated
#include "conformance.h"

static int has_schedule(omp_sched_t kind, int chunk) {
  omp_sched_t found_kind;
  int found_chunk;
  omp_get_schedule(&found_kind, &found_chunk);
  return found_kind == kind && found_chunk == chunk;
}

static void inside(int threads) {
  int me = omp_get_thread_num();
  CHECK(omp_get_num_threads() == threads && omp_get_max_threads() == threads);
  CHECK(has_schedule(omp_sched_guided | omp_sched_monotonic, 9));
  omp_set_num_threads(me + 1);
  omp_set_schedule(omp_sched_dynamic, me + 1);
#pragma omp parallel
  {
    CHECK(omp_get_max_threads() == me + 1 && has_schedule(omp_sched_dynamic, me + 1));
    omp_set_num_threads(500);
  }
#pragma omp task
  omp_set_schedule(omp_sched_auto, 0);
  CHECK(omp_get_max_threads() == me + 1 && has_schedule(omp_sched_dynamic, me + 1));
}

int main(int argc, char **argv) {
#pragma omp target teams num_teams(3) thread_limit(150 * argc)
  {
    CHECK(omp_get_num_teams() == 3 && omp_get_team_num() < 3);
#pragma omp parallel
    CHECK(omp_get_thread_limit() == 150 && omp_get_max_threads() == 150 && has_schedule(omp_sched_static, 0));
  }

#pragma omp target thread_limit(256)
  {
    omp_set_num_threads(70);
    omp_set_schedule(omp_sched_guided | omp_sched_monotonic, 9);
    for (int round = 0; round < 2; round++) {
#pragma omp parallel
      inside(70);
    }
    CHECK(omp_get_max_threads() == 70);

    CHECK(omp_get_supported_active_levels() == 1 && omp_get_max_active_levels() == 1);
    omp_set_max_active_levels(0);
#pragma omp parallel
    CHECK(omp_get_num_threads() == 1 && omp_get_max_active_levels() == 0);
    omp_set_nested(1);
    CHECK(omp_get_max_active_levels() == 1 && !omp_get_nested());
    omp_set_dynamic(1);
    CHECK(!omp_get_dynamic());

    omp_set_num_teams(6), omp_set_teams_thread_limit(40), omp_set_default_device(omp_get_initial_device());
    CHECK(omp_get_max_teams() == 6 && omp_get_teams_thread_limit() == 40);
    CHECK(omp_get_default_device() == omp_get_num_devices());
    CHECK(!omp_is_initial_device() && !(omp_is_initial_device)());

    double start = omp_get_wtime();
    while (omp_get_wtime() == start) continue;
    CHECK(omp_get_wtime() > start && omp_get_wtick() > 0);
  }
  return finish();
}
