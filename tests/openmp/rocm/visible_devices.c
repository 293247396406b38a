// Only the devices that ROCR_VISIBLE_DEVICES lists are seen.
// @opt 2
// @run --devices 2
// @env ROCR_VISIBLE_DEVICES=1
// @stdout ok
// @variant any
// @variant rocr
// @run --rocm
#include <omp.h>
#include <stdio.h>

int main(void) {
#pragma omp target
  ;
  int seen = omp_get_num_devices();
  if (seen != 1) return printf("%d devices, wanted 1\n", seen), 1;
  puts("ok");
}
