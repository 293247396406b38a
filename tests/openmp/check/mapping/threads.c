// Two threads of the host use one mapped array at once.
// @run --check
// @flags -g
// @arch gfx90a gfx1100
// @variant halves
// @stderr-lacks warning
// @variant same
// @args same
// @exit 1
// @stderr data race on `a[
// @stderr two threads of the host did these at once [race]
// @stderr threads.c:23
#include <omp.h>
#define N 4096

int main(int argc, char **argv) {
  static int a[2 * N];
#pragma omp target data map(a)
#pragma omp parallel num_threads(2)
  for (int round = 0, first = argc > 1 ? 0 : N * omp_get_thread_num(); round < (argc > 1 ? 1000 : 5); round++) {
#pragma omp barrier
#pragma omp target teams distribute parallel for
    for (int i = first; i < first + N; i++) a[i]++;
  }
  return argc == 1 && a[0] + a[N] != 10;
}
