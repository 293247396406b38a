// A grid-stride loop over the points, with 32-bit indices and multiplications in place of the divisions.
#include "hand_written.h"

enum { X = SIZE(62, 248), Y = SIZE(70, 280), Z = SIZE(130, 260) };
static double in[X][Y][Z], out[X][Y][Z];

int main(int argc, char **argv) {
  unsigned teams = team_count(argc, argv);
  unsigned nx = X - ONE - 1, ny = Y - ONE - 1, nz = Z - ONE - 1, points = nx * ny * nz;
  unsigned per_nz = RECIPROCAL(nz), per_ny = RECIPROCAL(ny);
  for (int i = 0; i < X * Y * Z; i++) in[i / Z / Y][i / Z % Y][i % Z] = i % 31;

#pragma omp target teams ompx_bare num_teams(teams) thread_limit(THREADS) map(to : in) map(out) \
    firstprivate(nz, ny, points, per_nz, per_ny, teams)
  for (unsigned point = TEAM * THREADS + THREAD; point < points; point += teams * THREADS) {
    unsigned row = QUOTIENT(point, per_nz), k = point - row * nz + 1;
    unsigned plane = QUOTIENT(row, per_ny), j = row - plane * ny + 1;
    unsigned offset = ((plane + 1) * Y + j) * Z + k;
    const double *centre = &in[0][0][0] + offset;
    (&out[0][0][0])[offset] = centre[-Y * Z] + centre[Y * Z] + centre[-Z] + centre[Z] + centre[-1] + centre[1];
  }

  for (int i = 1; i <= nx; i++)
    for (int j = 1; j <= ny; j++)
      for (int k = 1; k <= nz; k++)
        EXPECT(out[i][j][k] == in[i - 1][j][k] + in[i + 1][j][k] + in[i][j - 1][k] + in[i][j + 1][k] +
                                   in[i][j][k - 1] + in[i][j][k + 1]);
  return finish();
}
