// What the device has written does not come back.
// @run --check
// @not-with --disable-pass=all
// @flags -g
// @arch gfx90a gfx1100
// @stderr-lacks internal error
// @variant right
// @stderr-lacks warning
// @variant right-built
// @flags --check-host
// @stderr-lacks warning
// @variant to
// @args to
// @stderr warning: 
// @stderr the device has changed `a[1]`, which is never copied back [discarded-write]
// @stderr lost.c:46
// @stderr --check-host
// @variant to-built
// @args to
// @flags --check-host
// @exit 1
// @stderr the host reads an old value of `a[100]`
// @stderr [lost-result]
// @stderr lost.c:46
// @stderr lost.c:55
// @variant early-built
// @args early
// @flags --check-host
// @exit 1
// @stderr the host reads an old value of `b[3]`
// @stderr lost.c:62
// @stderr target update from
// @variant scratch-built
// @args scratch
// @flags --check-host
// @stderr-lacks warning
#include <omp.h>
#include <stdlib.h>
#include <string.h>
#define N 600
#define IS(fault) (argc > 1 && !strcmp(argv[1], fault))

int main(int argc, char **argv) {
  static volatile double seen;
  double *a = calloc(N, sizeof *a), b[N] = {0};
#pragma omp target enter data map(to : a[0 : N])
#pragma omp target teams distribute parallel for
  for (int i = 0; i < N; i++) a[i] = i;
  if (IS("to") || IS("scratch")) {
#pragma omp target exit data map(release : a[0 : N])
  } else {
#pragma omp target exit data map(from : a[0 : N])
  }
  if (IS("scratch")) a[100] = 100;
  seen = a[100];

#pragma omp target data map(tofrom : b)
  {
#pragma omp target teams distribute parallel for
    for (int i = 0; i < N; i++) b[i] = i;
#pragma omp target update from(b) if (!IS("early"))
    seen += b[3];
  }

  // A pointer that is attached by hand means the same on both sides.
  struct { long count; double *cells; } holder = {1, b};
#pragma omp target map(to : holder, b)
  holder.cells = b;
  seen += holder.cells - b;
  return argc == 1 && seen != 103;
}
