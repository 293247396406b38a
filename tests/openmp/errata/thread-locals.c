// A task reduction over a section.
// @variant as-advised
// @flags -DLENGTH=4
// @variant refused
// @flags -DLENGTH=length
// @not-with --disable-pass=all
// @link-error an AMD GPU has no thread-local variables
// @variant unmended
// @flags -DLENGTH=length --disable-pass=thread-locals
// @arch gfx90a
// @opt 2
// @link-error GlobalTLSAddress
#include "conformance.h"

int main(int argc, char **argv) {
  int all[4] = {0}, *bins = all, length = 3 + argc;
#pragma omp target map(bins[:4])
#pragma omp taskloop reduction(+ : bins[:LENGTH]) num_tasks(4)
  for (int i = 0; i < 400; i++) bins[i % length]++;
  CHECK(all[0] == 100 && all[3] == 100);
  return finish();
}
