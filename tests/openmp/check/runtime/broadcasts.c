// One thread gives its team a value or a buffer, twice running, so that the second must wait for the first's readers.
// flang's form of `copyprivate` and a scan's buffer are called directly, where no barrier of the compiler's is near.
// Guards workshare/copyprivate.rs: assign_from_source assign_variable
// Guards workshare/team_block.rs: allocate free
// @run --check
// @arch gfx942 gfx1100
// @opt 2
#include "conformance.h"

enum { THREADS = 128 };

#pragma omp begin declare target
#ifdef __AMDGPU__
void __kmpc_copyprivate(void *location, int context, size_t list_bytes, void *own, void *assign, int is_source);
int *__gcnrt_team_allocate(int context, size_t bytes);
void __gcnrt_team_free(int context, int *block);
#else
#define __kmpc_copyprivate(...) fail(__LINE__)
#define __gcnrt_team_allocate(...) (fail(__LINE__), NULL)
#define __gcnrt_team_free(...) fail(__LINE__)
#endif
static int cells[THREADS];

static void assign(int *to, int *from) { *to = *from; }
#pragma omp end declare target

int main(void) {
#pragma omp target parallel num_threads(THREADS)
  for (int round = 1; round <= 2; round++) {
    int value = 0;
#pragma omp single copyprivate(value)
    value = round;
    CHECK(value == round);
  }

#pragma omp target parallel num_threads(THREADS)
  for (int round = 1; round <= 2; round++) {
    int thread = omp_get_thread_num();
    if (thread == 0) cells[0] = round;
    __kmpc_copyprivate(NULL, 0, 0, &cells[thread], assign, thread == 0);
    CHECK(cells[thread] == round);
  }

#pragma omp target parallel num_threads(THREADS)
  for (int round = 1; round <= 2; round++) {
    volatile int *first = __gcnrt_team_allocate(0, sizeof cells), *second = __gcnrt_team_allocate(0, sizeof cells);
    CHECK(first != second);
    first[omp_get_thread_num()] = second[omp_get_thread_num()] = round;
    __gcnrt_team_free(0, (int *)second);
    __gcnrt_team_free(0, (int *)first);
    // The heap may give the same memory to its next caller.
    if (omp_get_thread_num() == 0) {
      volatile int *next = malloc(sizeof cells);
      for (int i = 0; i < THREADS; i++) next[i] = -1;
      free((int *)next);
    }
  }
  return finish();
}
