// A task writes a mapped `static` array.
// @variant as-advised
// @flags -DCLAUSES=shared(cells) -Werror=backend-plugin
// @variant warned
// @flags -DCLAUSES=
// @not-with --disable-pass=all
// @build-says this task does not see the mapped copy of the `static` variable `main.cells`
// @exit 1
// @variant unmended
// @flags -DCLAUSES= --disable-pass=task-statics -Werror=backend-plugin
// @arch gfx90a
// @opt 2
// @exit 1
#include "conformance.h"

int main(void) {
  static int cells[4];
#pragma omp target map(cells)
  for (int i = 0; i < 4; i++) {
#pragma omp task CLAUSES
    cells[i] = i;
  }
  CHECK(cells[3] == 3);
  return finish();
}
