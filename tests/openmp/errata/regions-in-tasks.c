// A kernel's only parallel region is inside a task.
// @variant mended
// @variant unmended
// @flags --disable-pass=regions-in-tasks
// @arch gfx90a
// @opt 2
// @exit nonzero
#include "conformance.h"

int main(void) {
  int count = 0;
#pragma omp target map(count)
#pragma omp taskloop shared(count)
  for (int t = 0; t < 2; t++)
#pragma omp parallel for reduction(+ : count)
    for (int i = 0; i < 100; i++) count++;
  CHECK(count == 200);
  return finish();
}
