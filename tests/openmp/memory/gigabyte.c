// The heap grows through host calls to hold 1 GiB, half in regions and half in huge blocks, from kernel to kernel.
// @opt 2
#include "conformance.h"

enum { MIB = 1 << 20, SMALL = 512, HUGE = 8, BLOCKS = SMALL + HUGE };

#pragma omp begin declare target
static int *blocks[BLOCKS];
static size_t words(int block) { return (block < SMALL ? MIB : 64 * MIB) / sizeof(int); }
#pragma omp end declare target

int main(void) {
#pragma omp target teams distribute parallel for
  for (int i = 0; i < BLOCKS; i++) {
    blocks[i] = malloc(words(i) * sizeof(int));
    CHECK(blocks[i]);
    blocks[i][0] = blocks[i][words(i) - 1] = i;
  }
#pragma omp target teams distribute parallel for
  for (int i = 0; i < BLOCKS; i++) {
    int other = BLOCKS - 1 - i;
    CHECK(blocks[other][0] == other && blocks[other][words(other) - 1] == other);
    for (int j = 0; j < other; j++)
      CHECK(blocks[j] + words(j) <= blocks[other] || blocks[other] + words(other) <= blocks[j]);
  }
#pragma omp target teams distribute parallel for
  for (int i = 0; i < BLOCKS; i++) free(blocks[i]);
  return finish();
}
