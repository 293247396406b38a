// One team passes data to another behind a flag, which `flush` or the atomic library orders.
// Guards exports/synchronisation.rs: __kmpc_flush
// Guards libc/src/atomic.rs: apply
// @run --check
// @arch gfx942 gfx1100
// @opt 2
#include "conformance.h"

#pragma omp begin declare target
#ifdef __AMDGPU__
// Under their own names, the compiler would turn these into instructions.
int library_load(int *object, int order) __asm__("__atomic_load_4");
void library_store(int *object, int value, int order) __asm__("__atomic_store_4");
#else
#define library_load(...) (fail(__LINE__), 0)
#define library_store(...) fail(__LINE__)
#endif
static int flags[2], cells[2];
#pragma omp end declare target

int main(int argc, char **argv) {
#pragma omp target teams distribute parallel for num_teams(2) thread_limit(1)
  for (int team = 0; team < 2; team++) {
    if (team == 0) {
      cells[0] = argc;
#pragma omp flush
      __atomic_store_n(&flags[0], 1, __ATOMIC_RELAXED);
    } else {
      while (!__atomic_load_n(&flags[0], __ATOMIC_RELAXED)) {}
#pragma omp flush
      CHECK(cells[0] == argc);
    }
  }

#pragma omp target teams distribute parallel for num_teams(2) thread_limit(1)
  for (int team = 0; team < 2; team++) {
    if (team == 0) {
      cells[1] = argc;
      library_store(&flags[1], 1, __ATOMIC_RELEASE);
    } else {
      while (!library_load(&flags[1], __ATOMIC_ACQUIRE)) {}
      CHECK(cells[1] == argc);
    }
  }
  return finish();
}
