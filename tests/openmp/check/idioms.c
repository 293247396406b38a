// Correct code whose instructions look like races.
// @run --check
// @arch gfx90a gfx942 gfx1100
#include "support/twins.h"

int main(void) {
  // In LDS, an atomic store and an atomic load are plain instructions.
#pragma omp target parallel num_threads(WIDTH)
  {
    int thread = omp_get_thread_num();
    tile()[FLAG] = 0;
#pragma omp barrier
    if (thread == 0) {
      tile()[CELL] = 42;
      __atomic_store_n(&tile()[FLAG], 1, __ATOMIC_RELEASE);
    }
    if (thread == WIDTH - 1) {
      while (!__atomic_load_n(&tile()[FLAG], __ATOMIC_ACQUIRE)) {}
      CHECK(tile()[CELL] == 42);
    }
  }

  // Compare-and-swap loops start with a plain load, and those for a byte also touch its neighbours.
  double sum = 0;
  float most = 0;
  _Alignas(4) char bytes[4] = {0};
  int same = 0;
#pragma omp target teams distribute parallel for num_teams(4) thread_limit(WIDTH) map(sum, most, bytes, same)
  for (int i = 0; i < 4 * WIDTH; i++) {
#pragma omp atomic
    sum += i;
#pragma omp atomic compare
    most = most < (float)i ? (float)i : most;
    if (i % 16 == 0) {
#pragma omp atomic
      bytes[i / WIDTH] += 1;
    }
    same = 7;
  }
  CHECK(sum == 2 * WIDTH * (4 * WIDTH - 1) && most == 4 * WIDTH - 1 && bytes[3] == WIDTH / 16 && same == 7);
  return finish();
}
