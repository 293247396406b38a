// Arithmetic on `long double` is refused with its line, unless the optimiser removes it. Moving one is fine.
// @variant mended
// @variant square
// @flags -DSQUARE
// @link-error wide-floats.cpp:30:
// @variant random
// @flags -DRANDOM
// @link-error wide-floats.cpp:33:
// @variant unmended
// @flags --disable-pass=wide-floats -DSQUARE -fno-crash-diagnostics
// @arch gfx90a
// @opt 2
// @link-error unsupported library call
#include "conformance.h"
#ifdef RANDOM
#include <random>
#endif

#pragma omp begin declare target
double never_called(long double x) { return x * x; }
#pragma omp end declare target

int main(int argc, char **) {
  long double x = 1.5L * argc, y = 0;
  double drawn = 0;
#pragma omp target map(x, y, drawn)
  {
    y = -x;
#ifdef SQUARE
    y = x * x;
#elif defined RANDOM
    std::minstd_rand engine(argc);
    drawn = std::uniform_real_distribution<double>(0, 1)(engine);
#endif
  }
  CHECK(y == -1.5L && drawn == 0);
  return finish();
}
