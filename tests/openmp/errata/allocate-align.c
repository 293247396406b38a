// `align` in the `allocate` directive and clause, for each place that such a variable can have.
// @flags -fopenmp-version=52
// @variant mended
// @variant unmended
// @flags --disable-pass=allocate-align
// @arch gfx90a
// @opt 2
// @exit 1
// @stderr the check on line
#include "conformance.h"

// The optimiser would answer from the alignment that it has been told.
#define IS_ALIGNED(pointer, bytes) ({ void *volatile hidden = (pointer); (unsigned long)hidden % (bytes) == 0; })

int main(void) {
  char x;
#pragma omp target parallel num_threads(3)
  {
    char plain[3], own[5], team[7], other[9];
#pragma omp allocate(plain) align(4096)
#pragma omp allocate(own) allocator(omp_thread_mem_alloc) align(256)
#pragma omp allocate(other) allocator(omp_pteam_mem_alloc)
#pragma omp allocate(team) allocator(omp_pteam_mem_alloc) align(512)
    CHECK(IS_ALIGNED(plain, 4096) && IS_ALIGNED(own, 256) && IS_ALIGNED(team, 512) && IS_ALIGNED(other, 1));
  }
#pragma omp target parallel num_threads(3) private(x) uses_allocators(omp_default_mem_alloc) \
    allocate(allocator(omp_default_mem_alloc), align(1024) : x)
  CHECK(IS_ALIGNED(&x, 1024));
  return finish();
}
