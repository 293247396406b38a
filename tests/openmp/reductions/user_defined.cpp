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

  long first = 0, second = 0;
#pragma omp target parallel num_threads(200) map(first, second)
  for (int round = 1; round <= 4; round++) {
#pragma omp for reduction(+ : first) nowait
    for (int i = 0; i < N; i++) first += round;
#pragma omp for reduction(+ : second) nowait
    for (int i = 0; i < N; i++) second -= round;
  }
  CHECK(first == 10 * N && second == -10 * N);
  return finish();
}
