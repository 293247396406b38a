// A wavefront, in which each cell needs the ones above and to its left.
#include "conformance.h"

enum { ROWS = 40, COLUMNS = 25 };
static unsigned grid[ROWS][COLUMNS], expected[ROWS][COLUMNS];

#define PRAGMA(...) _Pragma(#__VA_ARGS__)
#define SWEEP(grid, ...)                                                       \
  PRAGMA(omp for ordered(2) schedule(__VA_ARGS__) nowait)                      \
  for (int r = 1; r < ROWS; r++)                                               \
    for (int c = 1; c < COLUMNS; c++) {                                        \
      PRAGMA(omp ordered depend(sink : r - 1, c) depend(sink : r, c - 1))      \
      grid[r][c] += 3 * grid[r - 1][c] + grid[r][c - 1] + 1;                   \
      PRAGMA(omp ordered depend(source))                                       \
    }

static void sweeps(unsigned (*grid)[COLUMNS]) {
  SWEEP(grid, static, 1)
  SWEEP(grid, static)
  SWEEP(grid, dynamic, 2)
}

int main(void) {
  static const int sizes[] = {256, 100, 1};
  for (int size = 0; size < 3; size++) {
    int threads = sizes[size], workers = 0;
#pragma omp target parallel num_threads(threads) map(grid, workers)
    {
      sweeps(grid);
      // Afterwards every thread takes part in loops again.
#pragma omp for schedule(static, 1) reduction(+ : workers)
      for (int i = 0; i < threads; i++) workers += i == omp_get_thread_num();
    }
    sweeps(expected);
    CHECK(workers == threads);
    for (int r = 0; r < ROWS; r++)
      for (int c = 0; c < COLUMNS; c++) CHECK(grid[r][c] == expected[r][c]);
  }
  return finish();
}
