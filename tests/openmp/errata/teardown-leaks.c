// Under the address sanitizer, only a program's own leaks fail it.
// @flags -fsanitize=address
// @arch gfx90a
// @opt 2
// @no-rocm AMD's runtime has leaks of its own
// @variant mended
// @variant leaks
// @args leaks
// @exit 1
// @stderr 4100 byte(s) leaked in 100 allocation(s)
// @variant unmended
// @flags --disable-pass=teardown-leaks
// @exit 1
// @stderr LeakSanitizer: detected memory leaks
#include "conformance.h"

int main(int argc, char **argv) {
  int sum = 0;
#pragma omp target teams distribute parallel for reduction(+ : sum)
  for (int i = 0; i < 100; i++) sum += i;
  CHECK(sum == 4950);
  // The last block stays within reach.
  static void *volatile block;
  for (int i = 0; argc > 1 && i <= 100; i++) block = malloc(41);
  return finish();
}
