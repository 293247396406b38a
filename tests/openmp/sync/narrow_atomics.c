// An atomic update of 8 or 16 bits becomes one of the whole word, which here ends past the mapped array.
#include "conformance.h"

int main(void) {
  short counts[5] = {0};
  char total = 0;
#pragma omp target teams distribute parallel for map(counts, total)
  for (int i = 0; i < 1000; i++) {
#pragma omp atomic
    counts[i % 5]++;
#pragma omp atomic
    total += i < 100;
  }
  CHECK(counts[0] == 200 && counts[4] == 200 && total == 100);
  return finish();
}
