// A task keeps its default device in a byte, so a number that does not fit stops the kernel.
// @variant fits
// @args 127
// @variant too-far
// @args 128
// @exit 1
// @stderr may be at most 127 from this device's
#include "conformance.h"

int main(int argc, char **argv) {
  int device = atoi(argv[1]);
#pragma omp target
  {
    omp_set_default_device(device);
    CHECK(omp_get_default_device() == device);
  }
  return finish();
}
