// Loops with as many iterations as their type can count. The optimiser sums each chunk in one step.
// @opt 2
#include "conformance.h"
#include <limits>

#define PRAGMA(...) _Pragma(#__VA_ARGS__)
#define COUNT(...)                                      \
  total = 0;                                            \
  PRAGMA(omp target __VA_ARGS__ reduction(+ : total))   \
  for (T i = 0; i < n; i++) total++;                    \
  CHECK(total == (unsigned long)n)

template <class T> void check(int argc) {
  T n = std::numeric_limits<T>::max() - (argc - 1), chunk = n / 5 + 1;
  unsigned long total;
  COUNT(parallel for num_threads(3) schedule(static));
  COUNT(parallel for num_threads(3) schedule(static, chunk));
  COUNT(parallel for num_threads(70) schedule(static, chunk));
  COUNT(parallel for num_threads(70) schedule(dynamic, chunk));
  COUNT(parallel for num_threads(70) schedule(guided));
  COUNT(teams distribute parallel for num_teams(2) thread_limit(3) dist_schedule(static) schedule(static, chunk / 3));
  COUNT(teams distribute num_teams(3));
  COUNT(teams distribute num_teams(3) dist_schedule(static, chunk));
}

int main(int argc, char **) {
  check<int>(argc);
  check<unsigned>(argc);
  check<long>(argc);
  check<unsigned long>(argc);
  return finish();
}
