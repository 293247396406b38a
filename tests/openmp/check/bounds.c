// Accesses that leave their variable or their block, and blocks that have been freed.
// @run --check
// @not-with --disable-pass=all
// @flags -g
// @arch gfx90a gfx1100
// @variant right
// @variant global
// @args global
// @exit 1
// @stderr out of bounds: write of `table[4][0]`, past the end of `table`, a device global of 64 bytes
// @stderr bounds.c:100
// @variant stack
// @args stack
// @exit 1
// @stderr out of bounds: write of `local[8]`, past the end of `local`
// @stderr bounds.c:200
// @variant lent
// @args lent
// @exit 1
// @stderr out of bounds: write of `lent[12]`, past the end of `lent`
// @stderr bounds.c:300
// @variant moved-to-lds
// @args pairs
// @exit 1
// @stderr out of bounds: write of `pairs[6]`, past the end of `pairs`
// @stderr bounds.c:350
// @variant lds
// @args lds
// @exit 1
// @stderr out of bounds: read of `words[128]`, past the end of `words`, a variable in LDS
// @stderr bounds.c:400
// @variant shared
// @args shared
// @exit 1
// @stderr out of bounds: write of `row[32]`, past the end of `row`
// @stderr bounds.c:450
// @variant heap
// @args heap
// @exit 1
// @stderr out of bounds: write of `block[15]`, past the end of `block`, a heap block of 60 bytes
// @stderr bounds.c:500
// @stderr bounds.c:600
// @variant use-after-free
// @args use
// @exit 1
// @stderr use after free: read of `block[1]`
// @stderr bounds.c:700
// @stderr bounds.c:800
// @variant double-free
// @args twice
// @exit 1
// @stderr double free of `block`
// @stderr bounds.c:700
// @stderr bounds.c:900
// @variant leak
// @args leak
// @stderr a block of 60 bytes is left
// @stderr bounds.c:500
// @variant keep-going
// @args all
// @run --keep-going
// @exit 1
// @stderr write of `table[4][0]`
// @stderr write of `block[15]`
// @stderr use after free
#include "support/twins.h"
#include <stdint.h>
#include <stdlib.h>

#pragma omp begin declare target
int table[4][4], neighbour[16];

__attribute__((noinline)) static void count_up(int *to, int count) {
#line 300
  for (int at = 0; at < count; at++) to[at] = at;
}
#pragma omp end declare target

static void global(int more) {
#pragma omp target parallel for
  for (int at = 0; at < 16 + more; at++) {
#line 100
    table[at / 4][at % 4] = at;
    neighbour[at % 16] = 1;
  }
#pragma omp target update from(table)
  CHECK(table[3][3] == 15);
}

static void stack(int more, int more_lent) {
  int sums[WIDTH];
#pragma omp target parallel for map(from : sums)
  for (int thread = 0; thread < WIDTH; thread++) {
    volatile int local[8];
    int lent[12];
#line 200
    for (int at = 0; at < 8 + more; at++) local[at] = at;
    count_up(lent, 12 + more_lent);
    sums[thread] = local[thread % 8] + lent[thread % 12];
  }
  CHECK(sums[9] == 10);
}

// The code generator moves this array to LDS, if it optimises.
static void pairs(int more) {
  int sums[32];
#pragma omp target parallel for thread_limit(32) map(from : sums)
  for (int thread = 0; thread < 32; thread++) {
    struct { int wide; short narrow; } pairs[6];
#line 350
    for (int at = 0; at < 6 + more; at++) pairs[at].wide = at * thread, pairs[at].narrow = at;
    sums[thread] = pairs[thread % 6].wide + pairs[thread % 5].narrow;
  }
  CHECK(sums[7] == 9);
}

static void lds(int more) {
  int shifted[WIDTH];
#pragma omp target parallel num_threads(WIDTH) map(from : shifted)
  {
    int thread = omp_get_thread_num();
    tile()[thread] = thread;
#pragma omp barrier
#line 400
    shifted[thread] = tile()[(thread + 1) % (WIDTH + more)];
  }
  CHECK(shifted[WIDTH - 1] == 0);
}

static void shared(int more) {
  int sums[32];
#pragma omp target teams num_teams(1) map(from : sums)
  {
    int row[32], ones[32];
#pragma omp parallel for
#line 450
    for (int at = 0; at < 32 + more; at++) row[at] = at, ones[at % 32] = 1;
#pragma omp parallel for
    for (int at = 0; at < 32; at++) sums[at] = row[31 - at] + ones[at];
  }
  CHECK(sums[0] == 32);
}

// The block is resized where it is, and outlives the kernel that allocates it.
static void heap(int more, int uses, int frees) {
  uintptr_t kept;
  int second;
#pragma omp target map(from : kept)
  {
    int *small = malloc(52);
#line 500
    int *block = realloc(small, 60);
#line 600
    for (int at = 0; at < 15 + more; at++) block[at] = at;
    kept = (uintptr_t)block;
  }
#pragma omp target map(from : second)
  {
    int *volatile block = (int *)kept;
    second = block[1];
#line 700
    if (frees > 0) free(block);
#line 800
    if (uses) second = block[1];
#line 900
    if (frees > 1) free(block);
  }
  CHECK(second == 1);
}

int main(int argc, char **argv) {
  int all = IS(1, "all");
  global(IS(1, "global") || all);
  stack(IS(1, "stack"), IS(1, "lent"));
  pairs(IS(1, "pairs"));
  lds(IS(1, "lds"));
  shared(IS(1, "shared"));
  heap(IS(1, "heap") || all, IS(1, "use") || all, 1 + IS(1, "twice") - IS(1, "leak"));
  return finish();
}
