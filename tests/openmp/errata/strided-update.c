// `target update` of strided sections: of run-time length, with a lower bound, and with contiguous rows.
// @variant mended
// @flags -DONLY_CONSTANT=0
// @variant unmended
// @flags --disable-pass=strided-update -DONLY_CONSTANT=1
// @arch gfx90a
// @opt 2
// @exit 1
// @stderr the check on line
// @no-check the checker finds the stale copy first
#include "conformance.h"

int main(int argc, char **argv) {
  int n = 4 * argc, a[12] = {0}, b[12] = {0}, *p = b, rows[6][8] = {0}, other[2] = {0};
#pragma omp target data map(a, b, rows, other)
  {
    for (int i = 0; i < 48; i++) a[i % 12] = b[i % 12] = rows[i / 8][i % 8] = other[i % 2] = 1;
#pragma omp target update to(rows[1 : 2 : 3][2 : 3])
#if !ONLY_CONSTANT
#pragma omp target update to(a[0 : n : 2], other[:argc], rows[5][1 : 2 : 6])
#pragma omp target update to(p[1 : n : 3]) nowait
#pragma omp taskwait
#endif
#pragma omp target
    CHECK(rows[4][4] == 1);
  }
  for (int i = 0; i < 48; i++) CHECK(rows[i / 8][i % 8] == (i / 8 % 3 == 1 && i % 8 >= 2 && i % 8 < 5 || i == 41 || i == 47));
  for (int i = 0; i < 12 && !ONLY_CONSTANT; i++) CHECK(a[i] == (i < 8 && i % 2 == 0) && b[i] == (i % 3 == 1));
  CHECK(other[0] == 1 && other[1] == 0);
  return finish();
}
