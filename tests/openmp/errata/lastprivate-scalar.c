// `lastprivate` and `linear` name scalars in combined `target` loops, and no `map` does.
// @not-with --disable-pass=all
// @variant mended
// @flags -Werror=backend-plugin
// @variant debug
// @flags -g -Werror=backend-plugin
// @variant deferred
// @flags -DDEFERRED
// @build-says the last value of a `lastprivate` or `linear` scalar of this loop does not reach the host
// @variant unmended
// @flags --disable-pass=lastprivate-scalar
// @arch gfx90a
// @opt 2
// @exit 1
#include "conformance.h"
#include <stdbool.h>

#define PRAGMA(...) _Pragma(#__VA_ARGS__)
#define LAST(...)                                                                \
  small = 0, whole = 0, wide = 0, real = 0, flag = false;                        \
  PRAGMA(omp target __VA_ARGS__ lastprivate(small, whole, wide, real, flag))     \
  for (int i = 0; i < count; i++) small = i, whole = -i, wide = (long)i << 32, real = i / 2.0, flag = i == 699; \
  CHECK(small == 699 && whole == -699 && wide == 699l << 32 && real == 349.5 && flag)

int main(int argc, char **argv) {
  int count = 700 * argc, whole, i, j;
  short small;
  long wide;
  double real;
  bool flag;
  LAST(teams distribute parallel for);
  LAST(teams distribute parallel for simd num_teams(3) schedule(dynamic, 7));
  LAST(teams distribute);
  LAST(parallel for schedule(guided) if (parallel : argc > 1));
  LAST(parallel for if (target : argc > 1));
  LAST(simd);

#pragma omp target teams distribute parallel for collapse(2) lastprivate(i, j)
  for (i = 0; i < count; i++)
    for (j = 0; j < 3; j++) {}
  CHECK(i == count && j == 3);

  whole = 5, wide = 10;
#pragma omp target parallel for linear(whole : 2) firstprivate(wide) lastprivate(wide) schedule(static, 1) num_threads(count)
  for (int k = 0; k < 100; k++) whole += 2, wide += whole;
  CHECK(whole == 205 && wide == 215);

  // Here the variable is the region's own.
  whole = 1;
#pragma omp target teams num_teams(1)
#pragma omp distribute lastprivate(whole)
  for (int k = 0; k < count; k++) whole = k;
#pragma omp target
#pragma omp simd lastprivate(whole)
  for (int k = 0; k < count; k++) whole = k;
  CHECK(whole == 1);

#ifdef DEFERRED
#pragma omp target parallel for lastprivate(whole) nowait
  for (int k = 0; k < count; k++) whole = k;
#pragma omp taskwait
#endif
  return finish();
}
