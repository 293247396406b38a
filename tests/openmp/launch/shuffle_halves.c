// In wave64, gfx10 and gfx11 permute each half of a wave by itself, and an inactive lane gives 0. The shuffle that
// the heap and Rust kernels use must reach every active lane all the same.
// @arch gfx1030 gfx1100
// @flags -mwavefrontsize64
#include "conformance.h"

#ifdef __AMDGCN__
unsigned gcnrt_shuffle(unsigned value, unsigned lane);
#else
#define gcnrt_shuffle(value, lane) 0
#endif

int main(void) {
#pragma omp target parallel num_threads(64)
  {
    unsigned me = omp_get_thread_num();
    for (unsigned step = 1; step <= 5; step += 2) {
      if (me % step) continue;
      // A source that is the same in every lane would be optimised into another instruction.
      for (unsigned active = 63 / step + 1, turn = 0; turn < active; turn++) {
        unsigned source = (me / step + turn) % active * step;
        CHECK(gcnrt_shuffle(me + 100, source) == source + 100);
      }
    }
  }
  return finish();
}
