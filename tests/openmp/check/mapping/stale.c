// The host changes a variable after it has been copied to the device.
// @run --check
// @flags -g
// @arch gfx90a gfx1100
// @stderr-lacks internal error
// @variant right
// @stderr-lacks warning
// @variant array
// @args array
// @exit 1
// @stderr the device reads a stale copy of `a[7]`
// @stderr [stale-copy]
// @stderr stale.c:46
// @stderr is mapped at
// @stderr stale.c:37
// @stderr target update to
// @variant member
// @args member
// @exit 1
// @stderr stale copy of `settings.step`
// @variant global
// @args global
// @exit 1
// @stderr stale copy of `scale`
#include <omp.h>
#include <stdlib.h>
#include <string.h>
#define N 600
#define IS(fault) (argc > 1 && !strcmp(argv[1], fault))

double scale = 1;
#pragma omp declare target(scale)

int main(int argc, char **argv) {
  double *a = calloc(N, sizeof *a), sum = 0;
  struct { char unused; int step; } settings = {0, 1};
#pragma omp target data map(to : a[0 : N], settings)
  {
    a[7] = 2, a[N - 1] = 5, scale = 3, settings.step = 4;
    // The last element and `unused` stay stale, but the device never reads them.
    settings.unused = 1;
#pragma omp target update to(a[7]) if (!IS("array"))
#pragma omp target update to(settings.step) if (!IS("member"))
#pragma omp target update to(scale) if (!IS("global"))
#pragma omp target teams distribute parallel for reduction(+ : sum)
    for (int i = 0; i < N - 1; i++) sum += a[i] * scale * settings.step;
  }
  return sum != 24;
}
