// An object that has a mapper is present for as long as any other.
// @no-check it reads a stale copy on purpose
// @variant mended
// @variant unmended
// @flags --disable-pass=mapper-counts
// @arch gfx90a
// @opt 2
// @exit 1
// @stderr the check on line
#include "conformance.h"

struct list {
  int length, *items;
};
#pragma omp declare mapper(struct list it) map(it, it.items[0 : it.length])

static int is_present(void *pointer) { return omp_target_is_present(pointer, omp_get_default_device()); }

int main(void) {
  int items[3][2] = {{1, 2}, {3, 4}, {5, 6}};
  struct list one = {2, items[0]}, two[2] = {{2, items[1]}, {2, items[2]}};
#pragma omp target map(one, two[0 : 2])
  one.items[1] = two[1].items[0] + one.length;
  CHECK(items[0][1] == 7);
  CHECK(!is_present(&one) && !is_present(two) && !is_present(items[0]) && !is_present(items[2]));

  // While it is present, a region copies nothing.
  int length;
#pragma omp target enter data map(to : one)
  one.length = 1;
#pragma omp target map(one) map(from : length)
  length = one.length;
  CHECK(length == 2 && one.length == 1);
  one.length = 2;
#pragma omp target exit data map(from : one)
  CHECK(!is_present(&one) && one.items == items[0]);

#pragma omp target enter data map(to : one)
#pragma omp target enter data map(to : one)
#pragma omp target exit data map(delete : one)
  CHECK(!is_present(&one));
  return finish();
}
