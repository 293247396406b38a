// A kernel with a task, for what that costs in registers and LDS.
#include "workloads/workload.h"

enum { N = 4096 };

int main(void) {
  int out[N];
#pragma omp target teams distribute parallel for thread_limit(256) map(out)
  for (int i = 0; i < N; i++) {
#pragma omp task firstprivate(i) shared(out)
    out[i] = i + omp_in_final();
  }

  for (int i = 0; i < N; i++) EXPECT(out[i] == i);
  return finish();
}
