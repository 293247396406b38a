// A short loop: prints how many of the teams that libomptarget launches get any work.
#include "workloads/workload.h"

enum { N = 20000 };
static int team[N], teams, threads;

int main(int argc, char **argv) {
  int n = N - argc + 1;
#pragma omp target teams distribute parallel for map(team, teams, threads)
  for (int i = 0; i < n; i++) {
    team[i] = omp_get_team_num();
    if (i == 0) teams = omp_get_num_teams(), threads = omp_get_num_threads();
  }

  int busy = 0, *iterations = calloc(teams, sizeof(int));
  for (int i = 0; i < n; i++) {
    EXPECT(team[i] >= 0 && team[i] < teams);
    busy += iterations[team[i]]++ == 0;
  }
  free(iterations);
  printf("%d of %d, of %d threads\n", busy, teams, threads);
  return finish();
}
