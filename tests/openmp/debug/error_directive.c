// `error at(execution)` warns, and then stops the kernel.
// @exit 1
// @stderr warning: going on
// @stderr error: stopping
#include "conformance.h"

int main(void) {
#pragma omp target
  {
#pragma omp error at(execution) severity(warning) message("going on")
#pragma omp error at(execution) severity(fatal) message("stopping")
  }
  return finish();
}
