// A wave for each row.
#include "hand_written.h"
#include "wave_sum.h"

enum { ROWS = SIZE(512, 32768), COLUMNS = 700, WAVES = THREADS / WAVE };
static double matrix[ROWS][COLUMNS], sums[ROWS];

int main(int argc, char **argv) {
  for (int r = 0; r < ROWS; r++)
    for (int c = 0; c < COLUMNS; c++) matrix[r][c] = (r + 3 * c) % 11;

  unsigned teams = team_count(argc, argv);
  if (teams > ROWS / WAVES) teams = ROWS / WAVES; // No wave is launched without a row.

#pragma omp target teams ompx_bare num_teams(teams) thread_limit(THREADS) map(to : matrix) map(from : sums) \
    firstprivate(teams)
  {
    unsigned lane = THREAD % WAVE;
    for (unsigned r = TEAM * WAVES + first_lane(THREAD / WAVE); r < ROWS; r += teams * WAVES) {
      double sum = 0;
#pragma unroll
      for (unsigned c = 0; c < COLUMNS; c += WAVE)
        if (c + lane < COLUMNS) sum += matrix[r][c + lane];
      sum = wave_sum(sum);
      if (lane == WAVE - 1) sums[r] = sum;
    }
  }

  for (int r = 0; r < ROWS; r++) {
    double expected = 0;
    for (int c = 0; c < COLUMNS; c++) expected += matrix[r][c];
    EXPECT(sums[r] == expected);
  }
  return finish();
}
