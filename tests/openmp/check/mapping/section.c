// A section is longer than the host's array.
// @run --check
// @flags -g
// @arch gfx90a gfx1100
// @stderr-lacks internal error
// @variant right
// @stderr-lacks warning
// @variant array
// @args array
// @exit 1
// @stderr the section `a[100:length]` ends at byte 2800 of an array that has 2400 bytes on the host [section]
// @stderr section.c:26
// @variant block
// @args block
// @exit 1
// @stderr the section `p[0:count]` ends at byte 2400000 of an array that has at most
// @stderr section.c:28
#include <omp.h>
#include <stdlib.h>
#include <string.h>
#define N 600
#define IS(fault) (argc > 1 && !strcmp(argv[1], fault))

int main(int argc, char **argv) {
  int a[N] = {0}, *p = calloc(N, sizeof *p), length = IS("array") ? N : N - 100, count = IS("block") ? 1000 * N : N;
#pragma omp target map(a[100 : length])
  a[100] = 1;
#pragma omp target map(p[0 : count])
  p[0] = 2;
  return a[100] + p[0] != 3;
}
