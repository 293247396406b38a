// Faults that a wave's lanes hide by running in step, and results that come from nothing.
// @run --check
// @not-with --disable-pass=all
// @flags -g
// @arch gfx90a gfx1100
// @variant right
// @variant neighbours
// @args neighbours
// @exit 1
// @stderr data race: write of `chain[1]`
// @stderr in the same wave
// @stderr threads.c:100
// @variant counter
// @args counter
// @exit 1
// @stderr data race: write of `counter`
// @stderr threads.c:200
// @variant critical
// @args critical
// @exit 1
// @stderr data race: write of `total`
// @stderr threads.c:300
// @stderr threads.c:400
// @variant plain-write
// @args plain
// @exit 1
// @stderr of `winner`
// @stderr threads.c:500
// @variant barrier-lanes
// @args lanes
// @exit 1
// @stderr divergent barrier: thread 100 of the team's 128
// @stderr threads.c:600
// @variant barrier-waves
// @args waves
// @exit 1
// @stderr divergent barrier: thread 64 of the team's 128
// @stderr threads.c:600
// @variant sum
// @args sum
// @exit 1
// @stderr which nothing wrote, reaches a result
// @no-rocm there it is reported as the sum is copied back
// @stderr `input[
// @stderr threads.c:700
// @variant copy-back
// @args back
// @exit 1
// @stderr `scratch` is copied back with a value that was computed from `input[
// @stderr threads.c:700
#include "support/twins.h"

enum { FEW = 20 };

#pragma omp begin declare target
int chain[FEW + 1], counter, total, winner;
#pragma omp end declare target

static void neighbours(int faulty) {
#pragma omp target parallel thread_limit(FEW)
  {
    int thread = omp_get_thread_num();
    int next = chain[thread + 1];
#pragma omp barrier
#line 100
    chain[thread] = next + chain[thread + faulty] + 1;
  }
}

static void count(int faulty) {
#pragma omp target parallel num_threads(FEW)
  if (faulty) {
#line 200
    counter++;
  } else {
#pragma omp atomic
    counter++;
  }
#pragma omp target update from(counter)
  CHECK(counter == FEW);
}

static void critical(int faulty) {
#pragma omp target parallel for
  for (int i = 0; i < FEW; i++)
    if (faulty) {
#line 300
      int early = total;
#pragma omp critical
#line 400
      total = early + 2;
    } else {
#pragma omp critical
      total += 2;
    }
#pragma omp target update from(total)
  CHECK(total == 2 * FEW);
}

static void atomic_write(int faulty) {
#pragma omp target teams distribute parallel for num_teams(4)
  for (int i = 0; i < 4 * WIDTH; i++) {
    if (i % 10 == 7) {
#pragma omp atomic write
      winner = i;
    }
    if (faulty && i == 4 * WIDTH - 1)
#line 500
      winner = 9997;
  }
#pragma omp target update from(winner)
  CHECK(winner % 10 == 7);
}

static void barrier(int arriving) {
  int passed[WIDTH] = {0};
#pragma omp target parallel num_threads(WIDTH) map(passed)
  if (omp_get_thread_num() < arriving) {
    passed[omp_get_thread_num()] = 1;
#line 600
#pragma omp barrier
    passed[omp_get_thread_num()]++;
  }
  CHECK(passed[0] == 2);
}

// Half of the scratch array is computed from nothing, and half of the output is a copy of nothing. Neither is used.
static void sum(int faulty, int copies_back) {
  double input[2 * WIDTH] = {0}, scratch[2 * WIDTH], copy[2 * WIDTH] = {0}, sum = 0;
#pragma omp target data map(alloc : input, scratch) map(copy)
  {
#pragma omp target update to(input[0 : WIDTH])
#pragma omp target teams distribute parallel for
#line 700
    for (int i = 0; i < 2 * WIDTH; i++) scratch[i] = input[i] + 1, copy[i] = input[i];
#pragma omp target teams distribute parallel for reduction(+ : sum)
    for (int i = 0; i < WIDTH + faulty; i++) sum += scratch[i];
#pragma omp target update from(scratch[0 : WIDTH + copies_back])
  }
  CHECK(sum == WIDTH && copy[0] == 0);
}

int main(int argc, char **argv) {
  neighbours(IS(1, "neighbours"));
  count(IS(1, "counter"));
  critical(IS(1, "critical"));
  atomic_write(IS(1, "plain"));
  barrier(IS(1, "lanes") ? 100 : IS(1, "waves") ? 64 : WIDTH);
  sum(IS(1, "sum"), IS(1, "back"));
  return finish();
}
