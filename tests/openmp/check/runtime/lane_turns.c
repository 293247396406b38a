// The lanes of a wave take turns at an object that no instruction can exchange, and each gets what the last one left.
// Guards libc/src/atomic.rs: locked
// @run --check
// @flags -Wno-atomic-alignment
// @arch gfx942 gfx1100
// @opt 2
#include "conformance.h"

enum { LANES = 32 };

typedef struct {
  int parts[3];
} Triple;

#pragma omp begin declare target
#ifdef __AMDGPU__
#define EXCHANGE(object, new, old) __atomic_exchange(object, new, old, __ATOMIC_RELAXED)
#else
#define EXCHANGE(object, new, old) fail(__LINE__)
#endif
static Triple object;
#pragma omp end declare target

int main(void) {
#pragma omp target parallel num_threads(LANES)
  {
    int own = omp_get_thread_num() + 1;
    Triple new = {{own, own, own}}, old;
    EXCHANGE(&object, &new, &old);
    CHECK(old.parts[0] == own - 1 && old.parts[2] == own - 1);
  }
  return finish();
}
