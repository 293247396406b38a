// Loops in small chunks that end at the largest value of their counter's type.
// Each has one wave, and a body that the optimiser leaves small or sums in one step.
// @opt 2
// @arch gfx90a
// @no-check it has billions of iterations
// @variant mended
// @flags -DLIMIT=0
// @variant unmended
// @flags --disable-pass=counter-overflow -DLIMIT=5
// @arch gfx90a
// @opt 2
// @exit nonzero
#include "conformance.h"
#include <limits>
#include <unistd.h>

#define PRAGMA(...) _Pragma(#__VA_ARGS__)
#define COUNT(...)                                    \
  total = 0;                                          \
  PRAGMA(omp target __VA_ARGS__ reduction(+ : total)) \
  for (T i = 0; i < n; i++) total++;                  \
  CHECK(total == n)

template <class T> void check(int argc) {
  T n = std::numeric_limits<T>::max() - (argc - 1);
  long total;
  COUNT(teams distribute num_teams(3) thread_limit(1) dist_schedule(static, 1000));
  COUNT(teams distribute parallel for num_teams(3) thread_limit(1) dist_schedule(static, 1000) schedule(static));
  COUNT(teams distribute parallel for num_teams(2) thread_limit(64) dist_schedule(static, n / 3));
}

int main(int argc, char **) {
  // A counter that wraps round may never get to the end.
  alarm(LIMIT);
  check<int>(argc);
  check<unsigned>(argc);
  return finish();
}
