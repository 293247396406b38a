// `lastprivate` on `distribute parallel for`, whichever thread gets the last iteration.
// @variant mended
// @variant unmended
// @flags --disable-pass=lastprivate
// @arch gfx90a
// @opt 2
// @exit 1
// @stderr the check on line
#include "conformance.h"

#define PRAGMA(...) _Pragma(#__VA_ARGS__)
#define LOOP(...)                                                                                    \
  last = -1, pair = {}, i = -1;                                                                      \
  PRAGMA(omp target teams distribute parallel for lastprivate(last, pair, i) map(last, pair, i) __VA_ARGS__) \
  for (i = 0; i < n; i++) last = 3 * i, pair = {i, -i};                                              \
  CHECK(last == 3 * (n - 1) && pair.a == n - 1 && pair.b == 1 - n && i == n)

struct Pair {
  long a, b;
};

int main(int argc, char **) {
  for (long n : (long[]){1L * argc, 1000L * argc}) {
    long last, i;
    Pair pair;
    LOOP(schedule(static));
    LOOP(schedule(static, 7) num_teams(3));
    LOOP(schedule(dynamic, 3) dist_schedule(static, 300));
    LOOP(schedule(guided) dist_schedule(static) num_teams(2));
    LOOP(num_threads(5) thread_limit(64) dist_schedule(static, 23));
    LOOP(if(parallel : argc > 1));
  }
  return finish();
}
