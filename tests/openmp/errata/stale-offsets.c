// Pointers that walk a string, a local array or a static one in nested loops read what is there.
// @variant mended
// @stdout a 1 on the device
// @variant unmended
// @flags --disable-pass=stale-offsets
// @arch gfx90a
// @opt 2
// @exit nonzero
#include "conformance.h"

// Each adds up the letters that follow a `%` and any dashes.
#define BY_TEXT(text) \
  for (const char *p = text; *p; p++) \
    if (*p == '%') { \
      const char *q = p + 1; \
      while (*q == '-') q++; \
      sum += *q, p = q; \
    }
#define BY_COUNT(text) \
  for (const char *p = text, *q; count--; p += 3) { \
    for (q = p + 1; *q == '-'; q++) sum++; \
    sum += *q; \
  }
#define FILL(text) text[0] = text[3] = text[6] = '%', text[1] = 's', text[4] = 'd', text[7] = 'x', text[2] = text[5] = ' ', text[8] = 0
#define CASE(...) \
  { \
    int sum = 0, count = argc + 2; \
    _Pragma("omp target map(sum)") { __VA_ARGS__ } \
    CHECK(sum == 's' + 'd' + 'x'); \
  }

#pragma omp begin declare target
__attribute__((noinline)) static void shout(char *p, int count, int step) {
  for (; count--; p += 3) {
    char *q = p + 1;
    for (int left = step; left > 1; left--) q++;
    *q = 'x';
  }
}
#pragma omp end declare target

int main(int argc, char **argv) {
  CASE(BY_TEXT("%s %d %x"))
  CASE(BY_COUNT("%s,%d,%x"))
  CASE(char local[9]; FILL(local); BY_TEXT(local))
  CASE(char local[9]; FILL(local); BY_COUNT(local))
  CASE(static char kept[9]; FILL(kept); BY_TEXT(kept))
  CASE(char local[9]; FILL(local); local[7] = 0; shout(local + 3, count - 1, argc); sum = local[1] + 'd' + local[7];)
  // The runtime's own walk, in a program that has one format.
#pragma omp target
  printf("%s %d on the device\n", "a", argc);
  return finish();
}
