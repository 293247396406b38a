// A program's own allocator in `allocate` draws a warning, here made an error.
// @variant mended
// @flags -Werror
// @link-error own-allocator.c:18:5: clang ignores this variable's allocator
// @variant unmended
// @flags --disable-pass=own-allocator
// @arch gfx90a
// @opt 0
// @exit 1
// @stderr the check on line
#include "conformance.h"

int main(void) {
#pragma omp target
  {
    omp_alloctrait_t trait = {omp_atk_alignment, 4096};
    omp_allocator_handle_t pages = omp_init_allocator(omp_default_mem_space, 1, &trait);
    char before, page[8];
#pragma omp allocate(page) allocator(pages)
    char *volatile hidden = &before;
    hidden = page;
    CHECK((unsigned long)hidden % 4096 == 0);
  }
  return finish();
}
