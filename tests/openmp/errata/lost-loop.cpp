// A `target teams loop` with a reduction runs every iteration, although its body calls a function.
// @variant mended
// @variant unmended
// @flags --disable-pass=lost-loop
// @arch gfx90a
// @opt 2
// @exit nonzero
#include "conformance.h"
#include <array>

static long twice(long x) { return 2 * x; }

int main(int argc, char **) {
  int n = 100 * argc, offset = 3, scratch, i;
  long sum = 0;
#pragma omp target teams loop reduction(+ : sum) private(scratch) firstprivate(offset) lastprivate(i) map(tofrom : i)
  for (i = 5; i < n; i++) {
    if (i == 7) continue;
    scratch = i + offset;
    sum += twice(scratch);
  }
  CHECK(sum == 2 * (4940 - 7 + 94 * 3) && i == 100);

  sum = 0;
#pragma omp target teams loop reduction(+ : sum) collapse(2) num_teams(7)
  for (unsigned long row = 0; row < 2u * argc; row++)
    for (int column = 2; column > 0; column--) {
#pragma omp simd reduction(+ : sum)
      for (int k = 0; k < 3; k++) sum += twice(10 * row + column);
    }
  CHECK(sum == 156);

  std::array<int, 5> numbers = {1, 2, 3, 4, 5};
  sum = 0;
#pragma omp target teams loop reduction(+ : sum) num_teams(2) map(numbers)
  for (auto it = numbers.rbegin(); it < numbers.rend(); ++it) sum += twice(*it);
  CHECK(sum == 30);
#pragma omp target teams loop reduction(+ : sum)
  for (int k = 1; k < argc; k++) sum += twice(k);
  CHECK(sum == 30);
  return finish();
}
