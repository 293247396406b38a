// The routines for a device's memory, and constructs on what is present already.
// @run --check
// @not-with --disable-pass=all
// @flags -g --check-host
// @arch gfx90a
// @stderr-lacks internal error
// @variant right
// @stderr-lacks warning
// @variant overrun
// @args overrun
// @exit 1
// @stderr write through `block` at offset 1200, outside its 1200 bytes from omp_target_alloc [bounds]
// @no-rocm the access stays within its page
// @variant copy
// @args copy
// @exit 1
// @stderr omp_target_memcpy ends at byte 2400 of a block that has 1200 bytes [bounds]
// @variant inside
// @args inside
// @exit 1
// @stderr omp_target_free is given the address of byte 4 of a block [lifetime]
// @variant update
// @args update
// @exit 1
// @stderr is present: `a[300]` is not [section]
// @variant overwritten
// @args overwritten
// @stderr warning: the host has changed `a[7]`, which a copy back then overwrites
#include <omp.h>
#include <string.h>
#define N 300
#define IS(fault) (argc > 1 && !strcmp(argv[1], fault))

int main(int argc, char **argv) {
  int device = omp_get_default_device(), *block = omp_target_alloc(N * sizeof(int), device), a[2 * N] = {0};
  int last = N + IS("overrun"), updated = IS("update") ? 2 * N : N;
#pragma omp target is_device_ptr(block)
  for (int i = 0; i < last; i++) block[i] = i;
  omp_target_memcpy(a, block, (IS("copy") ? 2 : 1) * N * sizeof(int), 0, 0, omp_get_initial_device(), device);

  // One block serves two arrays in turn.
  for (int *half = a; half < a + 2 * N; half += N) {
    omp_target_associate_ptr(half, block, N * sizeof(int), 0, device);
#pragma omp target map(always, tofrom : half[0 : N])
    half[1]++;
    omp_target_disassociate_ptr(half, device);
  }
  omp_target_free(block + IS("inside"), device);

#pragma omp target data map(a[0 : N])
  {
#pragma omp target update from(a[0 : updated])
    if (IS("overwritten")) a[7] = -1;
  }
  return a[1] != 2 || a[N + 1] != 1 || a[7] != 7;
}
