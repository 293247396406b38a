// A `taskloop` whose bounds are the wrong way round has no iterations, and takes no time.
// @variant mended
// @flags -DLIMIT=0
// @variant unmended
// @flags --disable-pass=reversed-taskloop -DLIMIT=2
// @arch gfx90a
// @opt 2
// @exit nonzero
#include "conformance.h"
#include <unistd.h>

int main(int argc, char **argv) {
  int from = 10 * argc, to = 5 * argc, count = 0;
  alarm(LIMIT);
#pragma omp target map(count)
  {
#pragma omp taskloop grainsize(1) shared(count)
    for (int i = from; i < to; i++) count += 1000;
#pragma omp taskloop grainsize(2) shared(count) collapse(2)
    for (unsigned i = to; i < from; i++)
      for (unsigned j = from; j < to; j++) count += 1000;
#pragma omp taskloop grainsize(1) shared(count)
    for (int i = to; i < from; i++) count++;
  }
  CHECK(count == 5);
  return finish();
}
