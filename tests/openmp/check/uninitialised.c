// Uninitialised memory matters when it decides a branch or an address, and only then.
// The flag keeps the local array on the stack at -O0.
// @run --check
// @flags -g -fopenmp-cuda-mode
// @arch gfx90a gfx942
// @variant lds
// @args lds
// @variant lds-faulty
// @args lds faulty
// @exit 1
// @stderr uninitialised LDS decides a branch
// @stderr uninitialised.c:100
// @variant stack
// @args stack
// @variant stack-faulty
// @args stack faulty
// @exit 1
// @stderr uninitialised stack memory decides a branch
// @stderr uninitialised.c:200
// @variant frame
// @args frame
// @variant frame-faulty
// @args frame faulty
// @exit 1
// @stderr uninitialised stack memory decides a branch
// @variant device
// @args device
// @variant device-faulty
// @args device faulty
// @exit 1
// @stderr which nothing wrote, decides an address
// @stderr uninitialised.c:300
// @stderr uninitialised.c:400
// @variant copies
// @args copies
#include "support/twins.h"

static void lds(int faulty) {
  int hits = 0;
#pragma omp target parallel num_threads(WIDTH) map(hits)
  {
    int thread = omp_get_thread_num();
    if (thread >= faulty) tile()[thread] = 3;
#pragma omp barrier
#line 100
    if (tile()[WIDTH - 1 - thread] * 2 + 1 == 7) __atomic_fetch_add(&hits, 1, __ATOMIC_RELAXED);
  }
  CHECK(hits == WIDTH);
}

#pragma omp begin declare target
// Sets the first `count` of its variables, and counts a hit if the one at `index` is set.
__attribute__((noinline)) static void probe(int count, int index, int *hits) {
  volatile int locals[8];
  for (int at = 0; at < count; at++) locals[at] = 3;
#line 200
  if (locals[index] == 3) __atomic_fetch_add(hits, 1, __ATOMIC_RELAXED);
}
#pragma omp end declare target

// With `reuses`, an earlier call has left the right value in the same place.
static void stack(int faulty, int reuses) {
  int hits = 0;
#pragma omp target parallel num_threads(1) map(hits)
  {
    if (reuses) probe(8, 5, &hits);
    probe(6 - faulty, 5, &hits);
  }
  CHECK(hits == 1 + reuses);
}

// The doubt passes through arithmetic, and from one kernel to the next.
static void device(int faulty) {
  int counts[2] = {0}, index = 1;
#pragma omp target data map(alloc : index) map(counts)
  {
#pragma omp target update to(index) if (!faulty)
#pragma omp target map(index)
#line 300
    index += 2;
#pragma omp target map(index, counts)
    {
      int chosen = index & 1;
#line 400
      counts[chosen] = 7;
    }
  }
  CHECK(counts[1] == 7);
}

// Padding, unset bit fields and unset elements are copied and computed with. The simulator's garbage is a valid value.
static void copies(void) {
  struct Record {
    char tag;
    unsigned set : 3, unset : 5;
    long numbers[2];
  } records[WIDTH];
  unsigned like_garbage = 0xdeadbeef;
  int hits = 0;
#pragma omp target parallel num_threads(WIDTH) map(alloc : records) map(like_garbage, hits)
  {
    int thread = omp_get_thread_num();
    volatile struct Record own;
    own.tag = 1, own.set = 5, own.numbers[0] = thread;
    own.numbers[1] *= 3;
    int right = own.set == 5 && like_garbage == 0xdeadbeef;
    records[thread] = own;
#pragma omp barrier
    struct Record other = records[WIDTH - 1 - thread];
    if (right && other.tag == 1 && other.numbers[0] == WIDTH - 1 - thread) __atomic_fetch_add(&hits, 1, __ATOMIC_RELAXED);
  }
  CHECK(hits == WIDTH);
}

int main(int argc, char **argv) {
  int faulty = IS(2, "faulty");
  if (IS(1, "lds")) lds(faulty);
  else if (IS(1, "stack") || IS(1, "frame")) stack(faulty, IS(1, "frame"));
  else if (IS(1, "device")) device(faulty);
  else copies();
  return finish();
}
