// Lanes of one wave that want the same lock, in each way that set and unset can bracket a region.
// @variant mended
// @variant unmended
// @flags --disable-pass=lock-turns
// @arch gfx90a
// @opt 2
// @exit nonzero
// @stderr the lock's owner is another lane
#include "conformance.h"

#pragma omp begin declare target
static int after(int index) { return index + 1; }

struct Guard {
  omp_lock_t *lock;
  [[gnu::always_inline]] Guard(omp_lock_t *lock) : lock(lock) { omp_set_lock(lock); }
  [[gnu::always_inline]] ~Guard() { omp_unset_lock(lock); }
};

static int take_if_even(omp_nest_lock_t *lock, int *counter, int k) {
  omp_set_nest_lock(lock);
  if (k % 2) {
    omp_unset_nest_lock(lock);
    return 0;
  }
  omp_set_nest_lock(lock);
  int ticket = ++*counter;
  omp_unset_nest_lock(lock), omp_unset_nest_lock(lock);
  return ticket;
}
#pragma omp end declare target

enum { N = 200, LOCKS = 5 };

int main() {
  omp_lock_t locks[LOCKS];
  omp_nest_lock_t nest;
  int hits = 0, bins[LOCKS] = {}, counter = 0, tickets = 0, guarded = 0;
#pragma omp target data map(alloc : locks, nest) map(hits, bins, counter, guarded)
  {
#pragma omp target
    {
      for (omp_lock_t &lock : locks) omp_init_lock(&lock);
      omp_init_nest_lock(&nest);
    }
#pragma omp target teams distribute parallel for num_teams(2) thread_limit(96) reduction(+ : tickets) map(hits, counter, guarded)
    for (int k = 0; k < N; k++) {
      omp_set_lock(&locks[0]);
      hits++;
      omp_unset_lock(&locks[0]);
      tickets += take_if_even(&nest, &counter, k);
      Guard guard(&locks[k % 2]);
      if (k % 2) guarded++;
    }
    // Each thread holds two at once, taken in rising order.
#pragma omp target parallel for num_threads(96)
    for (int k = 0; k < N; k++) {
      int low = k % (LOCKS - 1);
      omp_set_lock(&locks[low]), omp_set_lock(&locks[after(low)]);
      bins[low]++, bins[low + 1]++;
      omp_unset_lock(&locks[low]), omp_unset_lock(&locks[low + 1]);
    }
    // Lanes with different locks stay together, so their region may have a barrier.
#pragma omp target parallel num_threads(LOCKS)
    {
      omp_set_lock(&locks[omp_get_thread_num()]);
#pragma omp barrier
      CHECK(!omp_test_lock(&locks[(omp_get_thread_num() + 1) % LOCKS]));
#pragma omp barrier
      omp_unset_lock(&locks[omp_get_thread_num()]);
    }
  }
  CHECK(hits == N && counter == N / 2 && tickets == 5050 && guarded == N / 2);
  for (int b = 0; b < LOCKS; b++) CHECK(bins[b] == (b % (LOCKS - 1) ? 100 : 50));
  return finish();
}
