// A truncation in a block that divergent lanes reach by three ways.
// @variant mended
// @variant unmended
// @flags --disable-pass=hoisted-phi
// @arch gfx90a
// @opt 2
// @exit 1
// @stderr the check on line
#include "conformance.h"

#pragma omp begin declare target
__attribute__((noinline)) static int choose(int ways, long wide, volatile int *trace) {
  *trace = 0;
  if (ways & 1) goto narrow;
  *trace = 1;
  if (!(ways & 2)) goto narrow;
  *trace = 2;
  if (!(ways & 4)) return 102;
  *trace = 3;
  if (!(ways & 8)) return 103;
narrow:
  *trace = 4;
  return wide;
}
#pragma omp end declare target

int main(int argc, char **argv) {
#pragma omp target parallel for num_threads(16)
  for (int ways = 0; ways < 16; ways++) {
    volatile int trace;
    int expected = (ways & 7) == 2 ? 102 : ways == 6 ? 103 : ways + argc;
    CHECK(choose(ways, (long)argc << 40 | (ways + argc), &trace) == expected);
  }
  return finish();
}
