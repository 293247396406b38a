// The sequential part and the regions see each other's writes, and no earlier or later ones.
// @variant rewritten-as-spmd
// @opt 2
// @flags -DMODE=1
// @variant generic
// @flags -DMODE=0
#include "conformance.h"

enum { TEAMS = 4, WIDTH = 192, ROUNDS = 6 };
static int cell[TEAMS][WIDTH], seen[TEAMS][WIDTH], spmd;

int main(void) {
#pragma omp target teams distribute num_teams(TEAMS) thread_limit(256) map(cell, seen, spmd)
  for (int team = 0; team < TEAMS; team++) {
    if (!MODE) keep_generic_mode();
    for (int round = 0; round < ROUNDS; round++) {
      // In SPMD mode each wave reads these for itself, and the region overwrites them.
      int last = cell[team][WIDTH - 1], first = cell[team][0];
#pragma omp parallel for firstprivate(first, last)
      for (int i = 0; i < WIDTH; i++) cell[team][i] = first + last + i, seen[team][i] += last;
    }
    if (team == 0) spmd = IS_SPMD();
  }

  CHECK(spmd == MODE);
  int first = 0, last = 0, total = 0;
  for (int round = 0; round < ROUNDS; round++) total += last, first += last, last = first + WIDTH - 1;
  for (int team = 0; team < TEAMS; team++)
    for (int i = 0; i < WIDTH; i++) CHECK(cell[team][i] == first + i && seen[team][i] == total);
  return finish();
}
