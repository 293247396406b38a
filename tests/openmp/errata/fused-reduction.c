// Combined loops with a reduction, whose teams differ in size, or that have a last value.
// @variant mended
// @variant unmended
// @flags --disable-pass=fused-reduction
// @arch gfx90a
// @opt 2
// @exit nonzero
#include "conformance.h"

int main(int argc, char **argv) {
  int n = 1000 * argc, last = -1, late = -1;
  long sum = 0, uneven = 0, generic = 0, few = 0;
#pragma omp target teams distribute parallel for reduction(+ : sum) lastprivate(last) map(tofrom : last)
  for (int i = 0; i < n; i++) sum += i, last = 2 * i;
  CHECK(sum == 499500 && last == 1998);
#pragma omp target teams num_teams(3) reduction(+ : uneven)
#pragma omp distribute parallel for reduction(+ : uneven) num_threads(7 + 30 * omp_get_team_num())
  for (unsigned long i = 0; i < n; i++) uneven += i;
  CHECK(uneven == 499500);
#pragma omp target teams num_teams(3) reduction(+ : generic) map(tofrom : late)
  {
    keep_generic_mode();
#pragma omp distribute parallel for reduction(+ : generic) lastprivate(late)
    for (int i = 0; i < n; i++) generic += i, late = 3 * i;
  }
  CHECK(generic == 499500 && late == 2997);
#pragma omp target teams distribute parallel for num_teams(5) reduction(+ : few) lastprivate(last) map(tofrom : last)
  for (int i = 1; i < 3 * argc; i++) few += i, last = i;
  CHECK(few == 3 && last == 2);
  return finish();
}
