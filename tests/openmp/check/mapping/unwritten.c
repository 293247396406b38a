// Bytes that the device never wrote are copied back.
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
// @variant part-built
// @args part
// @flags --check-host
// @exit 1
// @stderr the host reads `a[400]`, which was copied back though the device never wrote it
// @stderr unwritten.c:33
// @stderr unwritten.c:38
// @variant none
// @args none
// @stderr warning: 
// @stderr `a[0:600]` is copied back, though the device has written none of it
#include <omp.h>
#include <stdlib.h>
#include <string.h>
#define N 600
#define IS(fault) (argc > 1 && !strcmp(argv[1], fault))

int main(int argc, char **argv) {
  static volatile int seen;
  int a[N], written = IS("none") ? 0 : N / 2;
  struct { char small; long large; } padded[4], copy;
#pragma omp target teams distribute parallel for map(from : a[0 : N])
  for (int i = 0; i < written; i++) a[i] = i;
#pragma omp target map(from : padded)
  for (int i = 0; i < 4; i++) padded[i].small = padded[i].large = i;
  copy = padded[2];
  seen = a[IS("part") ? 400 : 200] + copy.large;
  return argc == 1 && seen != 202;
}
