// A seven-point stencil under collapse(3), with int counters and bounds that are known only at run time.
#include "workload.h"

enum { X = SIZE(62, 248), Y = SIZE(70, 280), Z = SIZE(130, 260) };
static double in[X][Y][Z], out[X][Y][Z];

#define NEIGHBOURS(i, j, k) \
  (in[i - 1][j][k] + in[i + 1][j][k] + in[i][j - 1][k] + in[i][j + 1][k] + in[i][j][k - 1] + in[i][j][k + 1])

int main(int argc, char **argv) {
  int nx = X - argc, ny = Y - argc, nz = Z - argc;
  for (int i = 0; i < X * Y * Z; i++) in[i / Z / Y][i / Z % Y][i % Z] = i % 31;

#pragma omp target teams distribute parallel for collapse(3) map(to : in) map(out)
  for (int i = 1; i < nx; i++)
    for (int j = 1; j < ny; j++)
      for (int k = 1; k < nz; k++) out[i][j][k] = NEIGHBOURS(i, j, k);

  for (int i = 1; i < nx; i++)
    for (int j = 1; j < ny; j++)
      for (int k = 1; k < nz; k++) EXPECT(out[i][j][k] == NEIGHBOURS(i, j, k));
  return finish();
}
