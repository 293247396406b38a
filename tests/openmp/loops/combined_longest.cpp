// Fused loops with as many iterations as their type can count, and `collapse` on both sides of 2^30.
// One wave takes a few instructions for each 64 of them.
// @opt 2
// @arch gfx90a
// @not-with --disable-pass=all
// @no-check it has billions of iterations
#include "conformance.h"
#include <limits>

template <class T> void counts_to_the_limit(int argc) {
  T n = std::numeric_limits<T>::max() - (argc - 1);
  unsigned long total = 0;
#pragma omp target teams distribute parallel for num_teams(5) reduction(+ : total)
  for (T i = 0; i < n; i++) total++;
  CHECK(total == (unsigned long)n);
}

static void collapses(int rows, int columns) {
  unsigned long total = 0;
  int row = 0, column = 0;
#pragma omp target teams distribute parallel for collapse(2) num_teams(5) reduction(+ : total) lastprivate(row, column) map(row, column)
  for (int i = 0; i < rows; i++)
    for (int j = 0; j < columns; j++) total++, row = i, column = j;
  CHECK(total == 1ul * rows * columns && row == rows - 1 && column == columns - 1);
}

int main(int argc, char **) {
  counts_to_the_limit<int>(argc);
  counts_to_the_limit<unsigned>(argc);
  collapses(32768 * argc, 32768);
  collapses(32768 * argc, 32769);
  return finish();
}
