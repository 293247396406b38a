// saxpy, plain or with a line that never runs: build with -DWITH_ASSERT, -DWITH_PRINTF or -DWITH_MALLOC.
#include <assert.h>

#include "workloads/workload.h"

enum { N = 4096, ROUNDS = 3 };
static float x[N], y[N];

int main(void) {
  for (int i = 0; i < N; i++) x[i] = i % 97;

  for (int round = 0; round < ROUNDS; round++) {
#pragma omp target teams distribute parallel for map(x, y)
    for (int i = 0; i < N; i++) {
#if defined(WITH_ASSERT)
      assert(i >= 0 && x[i] == x[i]);
#elif defined(WITH_PRINTF)
      if (x[i] != x[i]) printf("x[%d] is %f\n", i, x[i]);
#elif defined(WITH_MALLOC)
      if (x[i] != x[i]) {
        void *volatile block = malloc(i);
        free(block);
      }
#endif
      y[i] += 2 * x[i];
    }
  }

  for (int i = 0; i < N; i++) EXPECT(y[i] == ROUNDS * 2 * x[i]);
  return finish();
}
