// Stacks for which ROCr's pool has no room on a real card are refused by name. With the card's compute units, ROCr
// itself draws the line at the same byte.
// @arch gfx90a
// @opt 2
// @simulator-only the limit depends on the card
// @variant refused
// @env LIBOMPTARGET_STACK_SIZE=100000
// @exit 1
// @stderr ROCr's scratch pool allows 73648 for 110 teams of 1024 threads
// @stderr warning: if its largest teams fill the GPU
// @variant rocr-has-room
// @run --rocm --compute-units 110
// @env LIBOMPTARGET_STACK_SIZE=73648
// @stdout ok
// @variant rocr-refuses
// @run --rocm --compute-units 110
// @env LIBOMPTARGET_STACK_SIZE=73649
// @exit 1
// @stderr HSA_STATUS_ERROR_OUT_OF_RESOURCES
#include <stdio.h>
#pragma omp declare target
static int fib(int n) { return n < 2 ? n : fib(n - 1) + fib(n - 2); }
#pragma omp end declare target
int main(int argc, char **argv) {
  int r = 0;
#pragma omp target teams distribute parallel for num_teams(110) thread_limit(1024) map(r)
  for (int i = 0; i < 110 * 1024; i++)
    if (i == 0) r = fib(argc + 5);
  puts(r == 8 ? "ok" : "wrong");
}
