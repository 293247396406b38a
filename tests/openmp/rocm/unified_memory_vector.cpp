// @arch gfx90a gfx942
// @opt 2
// @env HSA_XNACK=1
// @stdout ok
// @variant any
// @variant rocr
// @run --rocm
// With unified shared memory, a kernel updates a std::vector and a global without any map clause.
#include <cstdio>
#include <vector>
#pragma omp requires unified_shared_memory
double step = 1;
#pragma omp declare target(step)
int main() {
  std::vector<double> place(500, 2);
  double *p = place.data();
  step = 0.5;
#pragma omp target teams distribute parallel for
  for (int i = 0; i < 500; i++) p[i] += i * step;
  for (int i = 0; i < 500; i++)
    if (place[i] != 2 + i * 0.5) return printf("%d: got %g\n", i, place[i]), 1;
  puts("ok");
}
