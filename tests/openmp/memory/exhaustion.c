// An exhausted heap returns null, having given most of its limit, and serves again after frees, in any size.
// @opt 2
// @variant within-the-arena
// @flags --heap-limit=1M -DLIMIT=1048576 -DSMALL=64
// @variant after-growing
// @flags --heap-limit=12M -DLIMIT=12582912 -DSMALL=2048
#include "conformance.h"

enum { THREADS = 256 };

#pragma omp begin declare target
static void **lists[THREADS];
#pragma omp end declare target

static size_t fill(size_t size) {
  size_t held = 0;
#pragma omp target teams distribute parallel for num_teams(2) reduction(+ : held)
  for (int thread = 0; thread < THREADS; thread++) {
    for (void **block; (block = malloc(size)); held += size) {
      *block = lists[thread];
      lists[thread] = block;
    }
  }
  return held;
}

static void empty(int threads) {
#pragma omp target teams distribute parallel for
  for (int thread = 0; thread < threads; thread++) {
    for (void **block; (block = lists[thread]); free(block)) lists[thread] = *block;
  }
}

int main(void) {
  size_t sizes[] = {SMALL, 20000, 1024, LIMIT / 4 - 100000};
  for (int i = 0; i < 4; i++) {
    size_t held = fill(sizes[i]);
    CHECK(held > LIMIT / 10 * 7 && held <= LIMIT);
    empty(THREADS);
  }
  return finish();
}
