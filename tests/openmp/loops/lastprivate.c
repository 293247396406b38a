// `lastprivate` and `firstprivate` on `distribute` and on the combined construct.
#include "conformance.h"

int main(int argc, char **argv) {
  int n = 1000 * argc, last = -1, base = 5;
#pragma omp target teams distribute num_teams(7) lastprivate(last) firstprivate(base) map(last)
  for (int i = 0; i < n; i++) last = base + i;
  CHECK(last == 1004);
#pragma omp target parallel for num_threads(100) lastprivate(last) map(last)
  for (int i = 0; i < n; i++) last = 2 * i;
  CHECK(last == 1998);
#pragma omp target teams distribute parallel for num_teams(3) lastprivate(last) map(last)
  for (int i = 0; i < n; i++) last = 3 * i;
  CHECK(last == 2997);
  return finish();
}
