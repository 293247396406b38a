// A grid-stride loop over the points, with 32-bit indices and a multiplication in place of the division.
#include "hand_written.h"

enum { SIDE = SIZE(512, 4096) };
static double in[SIDE][SIDE], out[SIDE][SIDE];

int main(int argc, char **argv) {
  unsigned teams = team_count(argc, argv), width = SIDE - ONE - 1, reciprocal = RECIPROCAL(width);
  for (int r = 0; r < SIDE; r++)
    for (int c = 0; c < SIDE; c++) in[r][c] = (r * 7 + c * c) % 31;

#pragma omp target teams ompx_bare num_teams(teams) thread_limit(THREADS) map(to : in) map(out) \
    firstprivate(width, reciprocal, teams)
  for (unsigned point = TEAM * THREADS + THREAD; point < width * width; point += teams * THREADS) {
    unsigned r = QUOTIENT(point, reciprocal);
    unsigned offset = (r + 1) * SIDE + point - r * width + 1;
    const double *centre = &in[0][0] + offset;
    (&out[0][0])[offset] = centre[-SIDE] + centre[SIDE] + centre[-1] + centre[1];
  }

  for (int r = 1; r <= width; r++)
    for (int c = 1; c <= width; c++)
      EXPECT(out[r][c] == in[r - 1][c] + in[r + 1][c] + in[r][c - 1] + in[r][c + 1]);
  return finish();
}
