// When the host has filled the GPU, the device heap gives null. On an MI300 whose firmware can give scratch back, ROCr's
// failed allocation would wait for this very kernel.
// @arch gfx942
// @opt 2
// @stdout ok
// @timeout 30
// @variant any
// @variant rocr
// @run --rocm
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>
int main(void) {
  int served = 1;
  for (int blocks = 0; blocks < 1024 && omp_target_alloc(1ul << 30, 0); blocks++) {}
#pragma omp target map(from : served)
  {
    char *volatile block = malloc(2ul << 30);
    served = block != 0;
  }
  if (served) return puts("the device heap gave memory that the device does not have"), 1;
  puts("ok");
}
