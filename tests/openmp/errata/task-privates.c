// A task reads its own copies of variables.
// @variant mended
// @variant unmended
// @flags --disable-pass=task-privates
// @arch gfx90a
// @opt 2
// @exit nonzero
#include "conformance.h"

int main(void) {
  int cells[4] = {0};
#pragma omp target map(cells)
  for (int i = 0; i < 4; i++) {
    long square = i * i;
#pragma omp task shared(cells) firstprivate(i, square)
    cells[i] = square;
  }
  CHECK(cells[2] == 4 && cells[3] == 9);
  return finish();
}
