// Each thread has the host run a function on its own number of bytes.
#include <stdio.h>

typedef unsigned long long u64;
enum { THREADS = 150 };

#ifdef __AMDGCN__
u64 __llvm_omp_host_call(void *function, void *bytes, size_t size);
#else
// No macro, since both sides must see the region use the same variables.
static u64 __llvm_omp_host_call(void *function, void *bytes, size_t size) { return 0; }
#endif

// The first byte says how many follow.
static u64 sum(void *argument) {
  unsigned char *bytes = argument;
  u64 total = 1ull << 40;
  for (int i = 1; i <= bytes[0]; i++) total += bytes[i];
  return total;
}

static u64 answer(void *nothing) { return 42; }

int main(void) {
  u64 functions[] = {(u64)sum, (u64)answer}, got[THREADS];
#pragma omp target teams distribute parallel for map(from : got) num_teams(2)
  for (int i = 0; i < THREADS; i++) {
    unsigned char bytes[THREADS] = {i};
    for (int j = 1; j <= i; j++) bytes[j] = j;
    int is_empty = i % 7 == 3;
    got[i] = __llvm_omp_host_call((void *)functions[is_empty], is_empty ? NULL : bytes, is_empty ? 0 : i + 1);
  }
  for (int i = 0; i < THREADS; i++)
    if (got[i] != (i % 7 == 3 ? 42 : (1ull << 40) + i * (i + 1) / 2)) return printf("%d got %llu\n", i, got[i]), 1;
}
