// Atomic operations on 16 bytes.
// @flags -Wno-atomic-alignment -Wno-openmp-mapping -latomic
// @variant mended
// @variant unmended
// @flags --disable-pass=wide-atomics
// @arch gfx90a
// @opt 2
// @link-error unsupported
#include <stdatomic.h>

#include "conformance.h"

int main(void) {
  const __int128 step = (__int128)1 << 63;
  _Atomic __int128 total = 0, swapped = 0, bits = 0, last = 0;
#pragma omp target teams distribute parallel for num_teams(2) thread_limit(70) map(total, swapped, bits, last)
  for (int i = 0; i < 100; i++) {
    total += step;
    atomic_fetch_or_explicit(&bits, (__int128)1 << i, memory_order_relaxed);
    __int128 seen = swapped;
    while (!atomic_compare_exchange_weak(&swapped, &seen, seen - step)) {
    }
    last = 6 * step;
  }
  CHECK(total == 100 * step && swapped == -100 * step && bits == ((__int128)1 << 100) - 1 && last == 6 * step);
  return finish();
}
