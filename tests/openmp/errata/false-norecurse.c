// A function that recurses through a parallel region gets a stack for more than one frame.
// @env LIBOMPTARGET_STACK_SIZE=100000
// @variant mended
// @variant unmended
// @flags --disable-pass=false-norecurse
// @arch gfx90a
// @opt 2
// @exit nonzero
// @stderr stack overflow
#include "conformance.h"

static int descend(int depth) {
  volatile int frame[8], below = 0;
  for (int i = 0; i < 8; i++) frame[i] = depth;
#pragma omp parallel num_threads(1) firstprivate(depth)
  {
    volatile int inner[8] = {depth};
    if (depth > 1) below = descend(inner[0] - 1) + inner[1];
  }
  return below + frame[below % 8];
}

int main(int argc, char **argv) {
  int sum = 0, depth = 10 * argc;
#pragma omp target map(sum)
  sum = descend(depth);
  CHECK(sum == 55);
  return finish();
}
