// `OMP_CANCELLATION` does not reach the device.
// @variant unmended
// @env OMP_CANCELLATION=true
// @arch gfx90a
// @opt 2
// @exit 1
// @stderr the check on line
#include "conformance.h"

int main(void) {
  if (!omp_get_cancellation()) return 2;
#pragma omp target
  CHECK(omp_get_cancellation());
  return finish();
}
