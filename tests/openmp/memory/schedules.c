// Waves allocate, trade and free blocks of all sizes in a heap so small that slabs are retired under them.
// Every block is filled and checked, so one that is handed out twice is noticed.
// @seeds 100
// @flags --heap-limit=768K
// @opt 2
#include "conformance.h"

enum { TEAMS = 6, THREADS = 80, ROUNDS = 8, SLOTS = 97 };

#pragma omp begin declare target
// Blocks that wait for another thread, perhaps of another kernel, to free them.
static unsigned *slots[SLOTS];

// A block's first word is its length and its last a tag, which every eighth word repeats.
static unsigned *make(unsigned words, unsigned tag) {
  unsigned *block = malloc(words * sizeof *block);
  if (!block) return NULL;
  block[0] = words;
  for (unsigned i = 1; i < words; i += 8) block[i] = tag;
  block[words - 1] = tag;
  return block;
}

static void destroy(unsigned *block) {
  if (!block) return;
  for (unsigned i = 1; i < block[0]; i += 8) CHECK(block[i] == block[block[0] - 1]);
  free(block);
}
#pragma omp end declare target

int main(void) {
  int served = 0;
  for (int launch = 0; launch < 2; launch++) {
#pragma omp target teams distribute parallel for num_teams(TEAMS) thread_limit(THREADS) reduction(+ : served)
    for (unsigned thread = 0; thread < TEAMS * THREADS; thread++) {
      for (unsigned round = 0; round < ROUNDS; round++) {
        unsigned random = ((thread * ROUNDS + round) * 2 + launch) * 2654435761u;
        if (random >> 29 == 0) continue;
        // The sizes drift from round to round, so that one class's memory is wanted by the next.
        unsigned words = random >> 8 & 63 ? 2 + (random >> 16) % (2u << round) : 1100 + (random >> 20) % 900;
        unsigned *block = make(words, random);
        served += block != NULL;
        if (random & 16) block = __atomic_exchange_n(&slots[random % SLOTS], block, __ATOMIC_ACQ_REL);
        destroy(block);
      }
    }
  }
  CHECK(served > TEAMS * THREADS * ROUNDS);

#pragma omp target
  {
    for (int slot = 0; slot < SLOTS; slot++) destroy(slots[slot]);
    // This takes nearly the whole heap, so it shows that nothing leaked.
    void *volatile all = malloc(750 << 10);
    CHECK(all);
    free(all);
  }
  return finish();
}
