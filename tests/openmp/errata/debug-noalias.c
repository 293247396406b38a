// With -g, threads see each other's writes to shared variables: under `critical`, and across a barrier.
// @flags -g
// @variant mended
// @variant unmended
// @flags --disable-pass=debug-noalias
// @arch gfx90a
// @opt 2
// @no-check the machine code races
// @exit 1
// @stderr the check on line
#include "conformance.h"

int main(void) {
  long sum = 0;
#pragma omp target parallel for map(sum)
  for (int i = 0; i < 2048; i++) {
#pragma omp critical
    sum += i;
  }
  CHECK(sum == 2096128);

  int flag = 0, seen = 0;
#pragma omp target parallel num_threads(128) map(flag) reduction(+ : seen)
  {
    int before = flag;
#pragma omp barrier
    if (omp_get_thread_num() == 127) flag = 1;
#pragma omp barrier
    seen += flag - before;
  }
  CHECK(seen == 128);
  return finish();
}
