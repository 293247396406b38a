// Team-shared memory comes from LDS while that lasts, then from the heap, and every thread can reach both.
#include "conformance.h"
#include <gcnrt.h>
#include <stdint.h>

#ifdef __AMDGPU__
#define IS_IN_LDS(pointer) __builtin_amdgcn_is_shared((__attribute__((address_space(0))) void *)(uintptr_t)(pointer))
#else
#define IS_IN_LDS(pointer) 0
#endif

enum { THREADS = 70, BYTES = THREADS * sizeof(int), LEVELS = 6 };

// The optimiser cannot place a variable whose size it does not know.
static int sum_of_squares(int count) {
  int squares[count], sum = 0;
#pragma omp parallel for
  for (int i = 0; i < count; i++) squares[i] = i * i;
  for (int i = 0; i < count; i++) sum += squares[i];
  return sum;
}

int main(void) {
#pragma omp target teams num_teams(3) thread_limit(192)
  for (int round = 0; round < 2; round++) {
    int *blocks[LEVELS];
    for (int level = 0; level < LEVELS; level++) blocks[level] = gcnrt_shared_alloc(BYTES);
    CHECK(IS_IN_LDS(blocks[0]) && !IS_IN_LDS(blocks[LEVELS - 1]));
#pragma omp parallel for
    for (int i = 0; i < THREADS; i++) {
      volatile int *own = gcnrt_shared_alloc(sizeof(int));
      *own = i;
      for (int level = 0; level < LEVELS; level++) blocks[level][i] = *own * LEVELS + level;
      gcnrt_shared_free((void *)own, sizeof(int));
    }
    for (int level = LEVELS - 1; level >= 0; level--) {
      CHECK((uintptr_t)blocks[level] % 16 == 0);
      for (int i = 0; i < THREADS; i++) CHECK(blocks[level][i] == i * LEVELS + level);
      gcnrt_shared_free(blocks[level], BYTES);
    }
    int count = round ? 1000 : 10;
    CHECK(sum_of_squares(count) == (count - 1) * count * (2 * count - 1) / 6);
  }
  return finish();
}
