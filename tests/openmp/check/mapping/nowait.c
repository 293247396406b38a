// Kernels, copies and the host, which only dependences and waits order.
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
// @variant kernels
// @args kernels
// @exit 1
// @stderr data race on `a[
// @stderr [race]
// @stderr nowait.c:46
// @stderr nowait.c:48
// @stderr `depend`
// @variant copy
// @args copy
// @exit 1
// @stderr data race on `sum`
// @stderr it is copied back
// @stderr nowait.c:49
// @variant host-built
// @args host
// @flags --check-host
// @exit 1
// @stderr data race on `sum`
// @stderr the host reads it
// @stderr nowait.c:50
#include <omp.h>
#include <stdlib.h>
#include <string.h>
#define N 600
#define IS(fault) (argc > 1 && !strcmp(argv[1], fault))

int main(int argc, char **argv) {
  int *a = calloc(N, sizeof *a), sum = 0, tokens[3];
  int *second = &tokens[IS("kernels")], *third = IS("copy") ? &tokens[2] : second;
  static volatile int seen;
#pragma omp target data map(a[0 : N]) map(to : sum)
  {
#pragma omp target teams distribute parallel for nowait depend(out : tokens[0])
    for (int i = 0; i < N; i++) a[i] = 1;
#pragma omp target teams distribute parallel for nowait depend(inout : *second) reduction(+ : sum)
    for (int i = 0; i < N; i++) sum += a[i];
#pragma omp target update from(sum) nowait depend(in : *third)
    if (IS("host")) seen = sum;
#pragma omp taskwait
  }
  return sum != N;
}
