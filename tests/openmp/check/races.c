// Accesses that nothing orders.
// @run --check
// @flags -g
// @arch gfx90a gfx1100
// @variant teams
// @args teams
// @variant teams-faulty
// @args teams faulty
// @run --seed 7
// @exit 1
// @stderr data race
// @stderr of `sum`
// @stderr races.c:100
// @stderr team 0, thread 0
// @stderr team 1, thread 0
// @stderr `--seed 7` repeats this
// @variant waves
// @args waves
// @variant waves-faulty
// @args waves faulty
// @exit 1
// @stderr data race
// @stderr of `cells[
// @stderr races.c:200
// @stderr races.c:300
// @variant lds
// @args lds
// @variant lds-faulty
// @args lds faulty
// @exit 1
// @stderr data race
// @stderr LDS at offset
// @stderr races.c:400
// @stderr races.c:500
// @variant overwrite
// @args overwrite
// @variant overwrite-faulty
// @args overwrite faulty
// @exit 1
// @stderr data race
// @stderr races.c:500
// @stderr races.c:600
// @variant lanes
// @args lanes
// @variant lanes-faulty
// @args lanes faulty
// @exit 1
// @stderr another lane stores a different value
// @stderr thread 1:
// @stderr thread 0:
// @variant bytes
// @args bytes
// @variant bytes-faulty
// @args bytes faulty
// @exit 1
// @stderr data race
// @stderr races.c:700
#include "support/twins.h"

static void teams(int faulty) {
  int sum = 0;
#pragma omp target teams num_teams(2) thread_limit(1) map(sum)
  if (faulty) {
#line 100
    sum += 1 + omp_get_team_num();
  } else {
#pragma omp atomic
    sum += 1 + omp_get_team_num();
  }
  CHECK(sum == 3);
}

static void waves(int faulty) {
  int cells[WIDTH] = {0}, mirrored[WIDTH];
#pragma omp target parallel num_threads(WIDTH) map(cells) map(from : mirrored)
  {
    int thread = omp_get_thread_num();
#line 200
    cells[thread] = thread + 1;
    if (!faulty) {
#pragma omp barrier
    }
#line 300
    mirrored[thread] = cells[WIDTH - 1 - thread];
  }
  CHECK(mirrored[0] == WIDTH);
}

static void lds(int early_read, int early_write) {
  int mirrored[WIDTH];
#pragma omp target parallel num_threads(WIDTH) map(from : mirrored)
  {
    int thread = omp_get_thread_num();
#line 400
    tile()[thread] = thread;
    if (!early_read) {
#pragma omp barrier
    }
#line 500
    mirrored[thread] = tile()[WIDTH - 1 - thread];
    if (!early_write) {
#pragma omp barrier
    }
#line 600
    tile()[thread] = -1;
#pragma omp barrier
    CHECK(tile()[WIDTH - 1 - thread] == -1);
  }
  CHECK(mirrored[0] == WIDTH - 1);
}

static void lanes(int faulty) {
  int value = 0;
#pragma omp target parallel num_threads(2) map(value)
  value = 5 + faulty * omp_get_thread_num();
  CHECK(value == 5);
}

static void bytes(int faulty) {
  _Alignas(4) char word[4] = {0};
#pragma omp target teams num_teams(4) thread_limit(1) map(word)
#line 700
  word[omp_get_team_num() >> faulty] = 1 + omp_get_team_num();
  CHECK(word[3] == 4);
}

int main(int argc, char **argv) {
  int faulty = IS(2, "faulty");
  if (IS(1, "teams")) teams(faulty);
  else if (IS(1, "waves")) waves(faulty);
  else if (IS(1, "lds")) lds(faulty, 0);
  else if (IS(1, "overwrite")) lds(0, faulty);
  else if (IS(1, "lanes")) lanes(faulty);
  else bytes(faulty);
  return finish();
}
