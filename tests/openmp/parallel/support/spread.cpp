#include "spread.h"

void spread(int *out, const int *four) {
#pragma omp parallel for
  for (int i = 0; i < COUNT; i++) out[i] = four[i % 4];
}
