// One empty target region: what starting a program on the simulator costs.
#include "workloads/workload.h"

int main(void) {
#pragma omp target
  {}
  return finish();
}
