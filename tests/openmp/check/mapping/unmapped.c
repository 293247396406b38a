// A kernel follows a pointer to memory that is not mapped.
// @run --check
// @flags -g
// @arch gfx90a gfx1100
// @stderr-lacks internal error
// @variant right
// @stderr-lacks warning
// @variant pointer
// @args pointer
// @exit 1
// @stderr `a` holds a host address that is not mapped
// @stderr [not-mapped]
// @stderr unmapped.c:42
// @variant member
// @args member
// @exit 1
// @stderr `g.v` holds a host address that is not mapped
// @stderr unmapped.c:42
// @stderr unmapped.c:41
// @variant short
// @args short
// @exit 1
// @stderr read of `a[300]`, which is outside the mapped `a[0:count]`
// @stderr [bounds]
// @stderr unmapped.c:42
// @stderr unmapped.c:38
#include <omp.h>
#include <stdlib.h>
#include <string.h>
#define N 600
#define IS(fault) (argc > 1 && !strcmp(argv[1], fault))

int main(int argc, char **argv) {
  struct { int n; double *v; } g = {N, calloc(N, sizeof(double))};
  double *a = calloc(N, sizeof *a);
  int count = IS("short") ? N / 2 : N;
  a[9] = 1;
#pragma omp target data map(to : a[0 : count]) if (!IS("pointer"))
#pragma omp target data map(to : g)
#pragma omp target data map(from : g.v[0 : N]) if (!IS("member"))
#pragma omp target map(to : g)
  for (int i = 0; i < g.n; i++) g.v[i] = a[i];
  return g.v[9] != 1;
}
