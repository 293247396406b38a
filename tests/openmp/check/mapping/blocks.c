// Blocks of omp_target_alloc are used too late, or left.
// @run --check
// @flags -g
// @arch gfx90a gfx1100
// @stderr-lacks internal error
// @variant right
// @stderr-lacks warning
// @variant freed
// @args freed
// @exit 1
// @stderr write through `d` after omp_target_free
// @stderr [lifetime]
// @stderr blocks.c:38
// @variant twice
// @args twice
// @exit 1
// @stderr omp_target_free
// @stderr [lifetime]
// @variant left
// @args left
// @stderr warning: 
// @stderr 2400 bytes from omp_target_alloc
// @stderr `a[0:600]` is still mapped at exit [leak]
// @stderr blocks.c:33
#include <omp.h>
#include <stdlib.h>
#include <string.h>
#define N 600
#define IS(fault) (argc > 1 && !strcmp(argv[1], fault))

int main(int argc, char **argv) {
  int device = omp_get_default_device(), *d = omp_target_alloc(N * sizeof *d, device), a[N] = {0};
#pragma omp target enter data map(to : a[0 : N])
  if (IS("freed")) omp_target_free(d, device);
  // libomptarget would hand the same block out again.
  int *next = omp_target_alloc(N * sizeof *d, device);
#pragma omp target teams distribute parallel for is_device_ptr(d)
  for (int i = 0; i < N; i++) d[i] = a[i];
  omp_target_free(next, device);
  if (IS("left")) return 0;
  omp_target_free(d, device);
  if (IS("twice")) omp_target_free(d, device);
#pragma omp target exit data map(delete : a[0 : N])
}
