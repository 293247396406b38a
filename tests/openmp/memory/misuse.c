// With debugging on, a wrong free is reported. So is an allocation that fails and may not.
// @opt 2
// @flags -fopenmp-target-debug=1 --heap-limit=1M
// @env LIBOMPTARGET_DEVICE_RTL_DEBUG=1
// @exit nonzero
// @no-check each variant is a faulty program
// @variant small-twice
// @args 0
// @stderr double free of the block at 0x
// @variant large-twice
// @args 1
// @stderr double free of the block at 0x
// @variant by-every-lane
// @args 2
// @stderr double free of the block at 0x
// @variant inside-a-block
// @args 3
// @stderr which is not a block of the heap
// @variant shared-variable
// @args 4
// @stderr the heap has no room for a variable that a team shares
// @variant aborting-allocator
// @args 5
// @stderr out of memory: cannot allocate 2000000 bytes
#include "conformance.h"
#include <gcnrt.h>

int main(int argc, char **argv) {
  int misuse = atoi(argv[argc - 1]);
#pragma omp target
  {
    char *volatile block = calloc(misuse == 1 ? 10000 : 100, 1);
    if (misuse <= 1) {
      free(block);
      free(block);
    } else if (misuse == 2) {
#pragma omp parallel
      free(block);
    } else if (misuse == 3) {
      free(block + 32);
    } else if (misuse == 4) {
      block = gcnrt_shared_alloc(2000000);
    } else {
      omp_alloctrait_t traits[] = {{omp_atk_fallback, omp_atv_abort_fb}};
      block = omp_alloc(2000000, omp_init_allocator(omp_default_mem_space, 1, traits));
    }
  }
  return finish();
}
