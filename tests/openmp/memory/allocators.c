// OpenMP's allocators: the predefined ones, traits, the default, and the directive and clauses.
#include "conformance.h"
#include <stdint.h>

#pragma omp requires dynamic_allocators

#define ALIGNED(pointer, bytes) ((pointer) && (uintptr_t)(pointer) % (bytes) == 0)

static void predefined(void) {
#pragma omp target teams num_teams(2) thread_limit(128)
  for (omp_allocator_handle_t allocator = omp_null_allocator; allocator <= omp_thread_mem_alloc; allocator++) {
    int *numbers = omp_calloc(50, sizeof(int), allocator);
#pragma omp parallel for
    for (int i = 0; i < 50; i++) {
      int *own = omp_aligned_alloc(256, sizeof(int), allocator);
      CHECK(ALIGNED(own, 256));
      *own = i;
      numbers[i] += *own;
      omp_free(own, omp_null_allocator);
    }
    numbers = omp_realloc(numbers, 5000, omp_null_allocator, allocator);
    for (int i = 0; i < 50; i++) CHECK(numbers[i] == i);
    CHECK(!omp_realloc(numbers, 0, allocator, allocator) && !omp_alloc(0, allocator));
    omp_free(NULL, allocator);
  }
}

static void traits(void) {
#pragma omp target
  {
    omp_alloctrait_t pooled[] = {{omp_atk_alignment, 128}, {omp_atk_pool_size, 1000}, {omp_atk_fallback, omp_atv_null_fb}};
    omp_allocator_handle_t pool = omp_init_allocator(omp_default_mem_space, 3, pooled);
    char *first = omp_alloc(600, pool), *second = omp_aligned_calloc(512, 100, 4, pool);
    CHECK(ALIGNED(first, 128) && ALIGNED(second, 512) && second[399] == 0 && !omp_alloc(1, pool));

    // This one's own pool is too small, and the one that it falls back on is full until a free.
    omp_alloctrait_t chained[] = {{omp_atk_pool_size, 8}, {omp_atk_fallback, omp_atv_allocator_fb}, {omp_atk_fb_data, pool}};
    omp_allocator_handle_t chain = omp_init_allocator(omp_high_bw_mem_space, 3, chained);
    CHECK(!omp_alloc(600, chain));
    omp_free(first, omp_null_allocator);
    first = omp_alloc(600, chain);
    CHECK(ALIGNED(first, 128) && !omp_alloc(1, pool));
    omp_free(first, chain);
    omp_free(second, pool);
    omp_destroy_allocator(chain);

    // With no fallback named, the default allocator steps in.
    omp_allocator_handle_t lenient = omp_init_allocator(omp_default_mem_space, 2, pooled);
    first = omp_alloc(5000, lenient);
    CHECK(ALIGNED(first, 128));
    omp_free(first, lenient);
    omp_destroy_allocator(lenient);

    omp_alloctrait_t invalid[] = {{omp_atk_alignment, 24}, {omp_atk_fallback, omp_atv_allocator_fb}, {99, 0}};
    for (int i = 0; i < 3; i++) CHECK(omp_init_allocator(omp_default_mem_space, 1, invalid + i) == omp_null_allocator);

    CHECK(omp_get_default_allocator() == omp_default_mem_alloc);
    omp_set_default_allocator(pool);
#pragma omp parallel num_threads(4)
    {
      CHECK(omp_get_default_allocator() == pool && !omp_alloc(1001, omp_null_allocator));
      omp_set_default_allocator(omp_const_mem_alloc);
      CHECK(omp_get_default_allocator() == omp_const_mem_alloc);
    }
    CHECK(omp_get_default_allocator() == pool);
    omp_destroy_allocator(pool);
  }
}

// clang places the variables of an `allocate` directive itself, so we call these entry points by name.
void *__kmpc_init_allocator(int thread, void *space, int count, const omp_alloctrait_t *traits);
void __kmpc_destroy_allocator(int thread, void *allocator);
void *__kmpc_alloc(int thread, size_t size, void *allocator);
void *__kmpc_aligned_alloc(int thread, size_t align, size_t size, void *allocator);
void __kmpc_free(int thread, void *block, void *allocator);

static void fill(int *numbers) {
#pragma omp parallel for
  for (int i = 0; i < 3; i++) numbers[i] = i;
}

static void directives(void) {
  const omp_alloctrait_t wide[] = {{omp_atk_alignment, 1024}, {omp_atk_pool_size, 20}, {omp_atk_fallback, omp_atv_null_fb}};
#pragma omp target
  {
    void *mine = __kmpc_init_allocator(0, (void *)omp_default_mem_space, 3, wide);
    void *plain = __kmpc_alloc(0, 10, mine), *aligned = __kmpc_aligned_alloc(0, 4096, 10, mine);
    CHECK(ALIGNED(plain, 1024) && ALIGNED(aligned, 4096) && !omp_alloc(1, (uintptr_t)mine));
    __kmpc_free(0, plain, mine);
    __kmpc_free(0, aligned, mine);
    __kmpc_free(0, __kmpc_alloc(0, 20, mine), mine);
    __kmpc_destroy_allocator(0, mine);
  }
#pragma omp target teams num_teams(2) uses_allocators(omp_pteam_mem_alloc)
  {
    int team[3];
#pragma omp allocate(team) allocator(omp_pteam_mem_alloc)
    fill(team);
    CHECK(team[2] == 2);
  }
}

int main(void) {
  predefined();
  traits();
  directives();
  return finish();
}
