// A trap that is in the runtime's own assembly stops every processor, those that ignore `s_trap` too.
// @arch gfx90a gfx1100 gfx1151 gfx1200
// @opt 2
// @env LIBOMPTARGET_STACK_SIZE=100000
// @exit 1
// @stderr hardware trap instruction
// @no-check a checked run ends before libomptarget says that
#include "conformance.h"

static void descend(int levels) {
  if (levels == 0) return;
#pragma omp parallel num_threads(1)
  descend(levels - 1);
}

int main(void) {
#pragma omp target
  descend(300);
  return finish();
}
