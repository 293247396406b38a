// A Radeon's team sees what its sequential part wrote before each region.
// @run --check
// @arch gfx1100 gfx1200
// @variant mended
// @variant unmended
// @flags --disable-pass=barrier-fences
// @arch gfx1100
// @opt 2
// @exit 1
// @stderr not acquired from the team
#include "conformance.h"

int main(int argc, char **argv) {
  int rounds = 2 * argc, cells[128] = {0}, last = 0;
#pragma omp target teams num_teams(1) thread_limit(128) map(cells, last)
  for (int round = 0; round < rounds; round++) {
    int before = cells[80];
    last = cells[0];
#pragma omp parallel firstprivate(before)
    cells[omp_get_thread_num()] = before + last + 1;
  }
  CHECK(cells[0] == 3);
  return finish();
}
