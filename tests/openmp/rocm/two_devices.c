// Each of two devices runs kernels on its own memory, and one copies to the other.
// @opt 2
// @run --devices 2
// @variant any
// @variant rocr
// @run --rocm
#include "conformance.h"

int main(void) {
  int *first = omp_target_alloc(400, 0), *second = omp_target_alloc(400, 1), sum = 0;
#pragma omp target teams distribute parallel for is_device_ptr(first) device(0)
  for (int i = 0; i < 100; i++) first[i] = i + omp_get_device_num();
  CHECK(omp_target_memcpy(second, first, 400, 0, 0, 1, 0) == 0);
#pragma omp target teams distribute parallel for is_device_ptr(second) device(1) reduction(+ : sum)
  for (int i = 0; i < 100; i++) sum += second[i] + omp_get_device_num();
  CHECK(sum == 5050);
  omp_target_free(first, 0), omp_target_free(second, 1);
  return finish();
}
