// A sequential part swaps two structs and shifts an array, also through functions.
// @not-with --disable-pass=all
// @seeds 2
// @variant mended
// @variant unmended
// @flags --disable-pass=unguarded-copies
// @arch gfx90a
// @opt 2
// @exit nonzero
#include "conformance.h"
#include <string.h>

typedef struct { double x, y, z; } Point;

#pragma omp begin declare target
static void shift(int *queue, int count) { memmove(queue, queue + 1, count * sizeof(int)); }
static __attribute__((noinline)) void assign(Point *to, const Point *from) { *to = *from; }
#pragma omp end declare target

int main(int argc, char **argv) {
  Point pair[2] = {{1, 1, 1}, {2, 2, 2}};
  int queue[8] = {0, 1, 2, 3, 4, 5, 6, 7}, seen[256];
#pragma omp target map(pair, queue, seen)
  {
    Point first = pair[0];
    pair[0] = pair[1];
    pair[1] = first;
    shift(queue, 7 * argc);
#pragma omp parallel for
    for (int i = 0; i < 256; i++) seen[i] = queue[0] + pair[i & 1].z;
  }
  CHECK(pair[0].x == 2 && pair[1].z == 1 && queue[0] == 1 && queue[6] == 7);
  for (int i = 0; i < 256; i++) CHECK(seen[i] == 3 - (i & 1));

#pragma omp target map(pair, seen)
  {
    Point first;
    assign(&first, &pair[0]), assign(&pair[0], &pair[1]), assign(&pair[1], &first);
#pragma omp parallel for
    for (int i = 0; i < 256; i++) seen[i] = pair[0].y;
  }
  CHECK(pair[0].x == 1 && pair[1].z == 2 && seen[255] == 1);
  return finish();
}
