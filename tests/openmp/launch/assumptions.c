// A program that keeps the promises of the -fopenmp-assume flags, and one that breaks each.
// @flags -fopenmp-assume-no-thread-state -fopenmp-assume-no-nested-parallelism -fopenmp-target-debug=1
// @env LIBOMPTARGET_DEVICE_RTL_DEBUG=1
// @variant kept
// @variant nested
// @args 1
// @exit 1
// @stderr against -fopenmp-assume-no-nested-parallelism
// @variant thread-state
// @args 1 2
// @exit 1
// @stderr against -fopenmp-assume-no-thread-state
#include "conformance.h"

static void orphan(void) {
#pragma omp parallel
  CHECK(0);
}

int main(int argc, char **argv) {
  int sum = 0;
#pragma omp target teams distribute parallel for num_teams(2) reduction(+ : sum)
  for (int i = 0; i < 100; i++) {
    if (argc == 2) orphan();
    if (argc == 3) omp_set_num_threads(2);
    sum += omp_get_level();
  }
  CHECK(sum == 100);
  return finish();
}
