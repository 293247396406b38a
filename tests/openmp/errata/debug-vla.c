// With -g, a variable-length array that is passed to a function.
// @flags -g -fno-crash-diagnostics
// @variant mended
// @build-says debug-vla.c:16:12: clang cannot describe a variable-length array
// @variant unmended
// @flags --disable-pass=debug-vla
// @arch gfx90a
// @opt 2
// @link-error clang frontend command failed
#include "conformance.h"

__attribute__((noinline)) static void fill(int *values, int count) {
  for (int i = 0; i < count; i++) values[i] = i;
}

static int last_of(int count) {
  int values[count];
  fill(values, count);
  return values[count - 1];
}

int main(int argc, char **argv) {
#pragma omp target parallel for
  for (int i = 0; i < 100; i++) CHECK(last_of(i + argc) == i);
  return finish();
}
