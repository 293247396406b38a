// Variable-length arrays and `alloca`: beside fixed variables and calls, with sizes that differ by lane, in
// loops and recursions, and larger than the stack.
// @flags --heap-limit=16M
// @variant mended
// @variant unmended
// @flags --disable-pass=dynamic-alloca
// @arch gfx90a
// @opt 2
// @exit nonzero
// @stderr stack overflow
#include "conformance.h"

#pragma omp begin declare target
// It has a frame of its own, which must not land on its caller's array.
__attribute__((noinline)) static int checksum(const int *values, int count) {
  volatile int scratch[40];
  for (int k = 0; k < 40; k++) scratch[k] = -1;
  int sum = scratch[count % 40] + 1;
  for (int k = 0; k < count; k++) sum += values[k];
  return sum;
}

static int descend(int depth) {
  volatile int own[100 + depth];
  own[0] = own[99 + depth] = depth;
  return (depth > 1 ? descend(depth - 1) : 0) + (own[0] + own[99 + depth]) / 2;
}
#pragma omp end declare target

int main(int argc, char **argv) {
  int length = 12 * argc;
#pragma omp target teams distribute parallel for num_teams(2) thread_limit(96)
  for (int i = 0; i < 400; i++) {
    int table[100], count = length + i % 7, work[count];
    for (int k = 0; k < 100; k++) table[k] = i + k;
    for (int k = 0; k < count; k++) work[k] = table[k];
    if (i % 3 == 0) {
      // These lanes leave the scope while the others still need their arrays.
      _Alignas(64) volatile char inner[i % 50 + 1];
      inner[i % 50] = 1;
      CHECK((unsigned long)inner % 64 == 0);
      continue;
    }
    CHECK(checksum(work, count) == count * i + count * (count - 1) / 2);
  }

#pragma omp target parallel num_threads(40)
  {
    // Each block outlives the trip that made it. Together they are larger than the stack.
    int me = omp_get_thread_num(), *blocks[12];
    for (int b = 0; b < length; b++) blocks[b] = __builtin_alloca(4000), blocks[b][0] = blocks[b][999] = me + b;
    for (int b = 0; b < length; b++) CHECK(checksum(blocks[b], 1) == me + b && blocks[b][999] == me + b);
    // Together these are larger than the heap, so each must be given back.
    for (int round = 0; round < 3 * length; round++) {
      volatile char large[(me % 2 ? 10 : 15000) * length];
      large[0] = large[sizeof large - 1] = round;
      CHECK(large[0] == round);
    }
    CHECK(descend(2 * length) == 300);
  }

#pragma omp target
  {
    int shared[length];
#pragma omp parallel for
    for (int k = 0; k < length; k++) shared[k] = k;
    CHECK(checksum(shared, length) == 66);
  }
  return finish();
}
