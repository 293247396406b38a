// Inclusive and exclusive scans of constant length. Without the plugin, they only link when optimised.
// @not-with --disable-pass=all
#include "conformance.h"

enum { N = 300 };
static int inclusive[N], exclusive[N];

int main(void) {
  int sum = 0, other = 0;
#pragma omp target map(sum, other, inclusive, exclusive)
  {
#pragma omp parallel for reduction(inscan, + : sum)
    for (int i = 0; i < N; i++) {
      sum += i;
#pragma omp scan inclusive(sum)
      inclusive[i] = sum;
    }
#pragma omp simd reduction(inscan, + : other)
    for (int i = 0; i < N; i++) {
      exclusive[i] = other;
#pragma omp scan exclusive(other)
      other += i;
    }
  }
  for (int i = 0; i < N; i++) CHECK(inclusive[i] == i * (i + 1) / 2 && exclusive[i] == i * (i - 1) / 2);
  return finish();
}
