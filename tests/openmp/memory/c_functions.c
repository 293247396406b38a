// malloc, calloc, realloc and aligned_alloc keep C's promises in every lane.
#include "conformance.h"
#include <stdint.h>
#include <string.h>

int main(void) {
  // Hidden from the compiler, which would answer for itself.
  volatile size_t zero = 0, most = SIZE_MAX;
#pragma omp target teams distribute parallel for num_teams(2) firstprivate(zero, most)
  for (int thread = 0; thread < 100; thread++) {
    size_t size = 1 + thread * thread / 2, align = (size_t)1 << thread % 14;
    char *dirty = aligned_alloc(align, size);
    CHECK(dirty && (uintptr_t)dirty % align == 0 && (uintptr_t)dirty % 16 == 0);
    memset(dirty, 0xff, size);
    free(dirty);

    char *block = calloc(size, 1);
    for (size_t i = 0; i < size; i += 7) CHECK(block[i] == 0 && block[size - 1] == 0);
    block[0] = block[size - 1] = thread;
    block = realloc(block, 3 * size + 20);
    CHECK(block[0] == thread && block[size - 1] == thread);
    block[3 * size + 19] = 1;
    CHECK(!realloc(block, most) && block[3 * size + 19] == 1);
    block = realloc(block, 1);
    CHECK(block[0] == thread);
    free(block);

    char *empty = malloc(zero), *other = realloc(NULL, zero);
    CHECK(empty && other && empty != other);
    free(empty);
    free(other);
    free((void *)zero);
    CHECK(!malloc(most) && !calloc(most / 2, 4) && !aligned_alloc(zero + 24, 48));
  }
  return finish();
}
