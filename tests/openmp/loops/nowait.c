// Dynamic loops in a row without barriers, where waves can be in different loops.
#include "conformance.h"

enum { LOOPS = 12, N = 700 };
static int visits[LOOPS][N];

int main(void) {
#pragma omp target parallel num_threads(256) map(visits)
  for (int loop = 0; loop < LOOPS; loop++) {
#pragma omp for schedule(dynamic, 1 + loop % 3) nowait
    for (int i = 0; i < N - 50 * loop; i++) visits[loop][i]++;
  }
  for (int loop = 0; loop < LOOPS; loop++)
    for (int i = 0; i < N; i++) CHECK(visits[loop][i] == (i < N - 50 * loop));
  return finish();
}
