// The heap_churn workload with ten times its rounds, 1.3 GB in all, in a heap of 16 MiB.
// @flags --heap-limit=16M
// @opt 2
// @no-check it is long, and `schedules` makes the same accesses
#include "conformance.h"

enum { THREADS = 4096, ROUNDS = 1280 };

int main(void) {
#pragma omp target teams distribute parallel for num_teams(16) thread_limit(256)
  for (int thread = 0; thread < THREADS; thread++) {
    for (int round = 0; round < ROUNDS; round++) {
      int words = 2 + (thread * 31 + round * 17) % 120;
      volatile int *block = malloc(words * sizeof(int));
      CHECK(block);
      block[0] = thread;
      block[words - 1] = round;
      CHECK(block[0] == thread && block[words - 1] == round);
      free((void *)block);
    }
  }
  return finish();
}
