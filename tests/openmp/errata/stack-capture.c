// A team's regions read its `firstprivate` array, also from a function that it is passed to.
// @variant mended
// @variant unmended
// @flags --disable-pass=stack-capture
// @arch gfx90a
// @opt 2
// @exit nonzero
#include "conformance.h"

#pragma omp begin declare target
static void copy(int *to, const int *from) {
#pragma omp parallel for
  for (int i = 0; i < 2; i++) to[i] = from[i];
}
#pragma omp end declare target

int main(int argc, char **argv) {
  int one[2] = {5 * argc, 7}, other[2] = {8, 9}, seen[8] = {0};
#pragma omp target teams distribute firstprivate(one, other) map(seen)
  for (int team = 0; team < 2; team++) {
    keep_generic_mode();
#pragma omp parallel for
    for (int i = 0; i < 2; i++) seen[4 * team + i] = one[i];
    copy(&seen[4 * team + 2], other);
  }
  for (int i = 0; i < 8; i++) CHECK(seen[i] == (i % 4 < 2 ? one : other)[i % 2]);
  return finish();
}
