// A recursion that needs 60 KB of stack overflows the default one, and passes with a larger one.
// @opt 2
// @variant overflows
// @simulator-only hardware does not notice an overflow
// @exit nonzero
// @stderr stack overflow
// @stderr _main_l
// @stderr LIBOMPTARGET_STACK_SIZE
// @variant fits
// @env LIBOMPTARGET_STACK_SIZE=100000
#include "conformance.h"

enum { DEPTH = 60, WORDS = 250 };

static int descend(int depth) {
  volatile int frame[WORDS];
  for (int i = 0; i < WORDS; i++) frame[i] = depth;
  int below = depth > 1 ? descend(depth - 1) : 0;
  return below + frame[below % WORDS];
}

int main(void) {
  int depth = DEPTH, sum = 0;
#pragma omp target map(from : sum)
  sum = descend(depth);
  CHECK(sum == DEPTH * (DEPTH + 1) / 2);
  return finish();
}
