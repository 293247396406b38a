// User-defined and array reductions, and several in a row in one region.
#include "conformance.h"

enum { N = 3000, BINS = 5 };

struct Best {
  float value;
  int index;
  char padding[3];
};
#pragma omp declare reduction(best : Best : omp_out = omp_in.value > omp_out.value ? omp_in : omp_out) \
    initializer(omp_priv = Best{-1, -1})

static void add(long &sum, int term) {
#pragma omp for reduction(+ : sum) nowait
  for (int i = 0; i < N; i++) sum += term;
}

int main() {
  Best found = {-1, -1};
#pragma omp target teams distribute parallel for num_teams(9) thread_limit(100) reduction(best : found)
  for (int i = 0; i < N; i++)
    if (float value = i * 7 % N; value > found.value) found = {value, i};
  CHECK(found.value == N - 1 && found.index * 7 % N == N - 1);

  int bins[BINS] = {};
#pragma omp target teams distribute parallel for num_teams(9) reduction(+ : bins)
  for (int i = 0; i < N; i++) bins[i % BINS]++;
  for (int count : bins) CHECK(count == N / BINS);

  long sums[8] = {};
#pragma omp target parallel num_threads(200) map(sums)
  for (int round = 0; round < 8; round++) add(sums[round], round);
  for (int round = 0; round < 8; round++) CHECK(sums[round] == round * N);
  return finish();
}
