// Atomic operations that are library calls: on wide objects, and by name beside inline ones.
// @flags -Wno-atomic-alignment
// @not-with --disable-pass=all
#include <complex.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

enum { N = 140, RELAXED = __ATOMIC_RELAXED };
typedef struct {
  int parts[6];
} Wide;

// The compiler has these names built in, so they are declared under others.
#define SIZED(T, size)                                                         \
  T load##size(T *, int) __asm__("__atomic_load_" #size);                      \
  void store##size(T *, T, int) __asm__("__atomic_store_" #size);              \
  T swap##size(T *, T, int) __asm__("__atomic_exchange_" #size);               \
  bool cas##size(T *, T *, T, int, int) __asm__("__atomic_compare_exchange_" #size); \
  T add##size(T *, T, int) __asm__("__atomic_fetch_add_" #size);               \
  T sub##size(T *, T, int) __asm__("__atomic_fetch_sub_" #size);               \
  T and##size(T *, T, int) __asm__("__atomic_fetch_and_" #size);               \
  T or##size(T *, T, int) __asm__("__atomic_fetch_or_" #size);                 \
  T xor##size(T *, T, int) __asm__("__atomic_fetch_xor_" #size);               \
  T nand##size(T *, T, int) __asm__("__atomic_fetch_nand_" #size);             \
  static bool works##size(T *x) {                                              \
    T wrong = 1;                                                               \
    store##size(x, 5, RELAXED);                                                \
    return swap##size(x, 12, RELAXED) == 5 && add##size(x, 3, RELAXED) == 12 && sub##size(x, 1, RELAXED) == 15 &&  \
           and##size(x, 7, RELAXED) == 14 && or##size(x, 3, RELAXED) == 6 && xor##size(x, 9, RELAXED) == 7 &&      \
           nand##size(x, 6, RELAXED) == 14 && !cas##size(x, &wrong, 2, RELAXED, RELAXED) && wrong == (T)~6 &&      \
           cas##size(x, &wrong, 2, RELAXED, RELAXED) && load##size(x, RELAXED) == 2;                               \
  }
SIZED(uint8_t, 1)
SIZED(uint16_t, 2)
SIZED(uint32_t, 4)
SIZED(uint64_t, 8)
SIZED(unsigned __int128, 16)
bool is_lock_free(size_t, void *) __asm__("__atomic_is_lock_free");

int main(void) {
  double complex total = 0, step = 1 + 2 * I;
  _Atomic double complex qualified = 0;
  __int128 huge = 0, own[N] = {0};
  _Atomic Wide token = (Wide){0};
  uint64_t mixed = 0;
  int torn = 0, passed_on = 0;
#pragma omp target teams distribute parallel for num_teams(2) thread_limit(70) reduction(+ : torn, passed_on) \
    map(tofrom : total, qualified, huge, own, token, mixed)
  for (int i = 0; i < N; i++) {
#pragma omp atomic
    total += step;
#pragma omp atomic
    huge += (__int128)1 << 63;
    // Lanes of one wave that need different locks.
#pragma omp atomic
    own[i * 37 % N] += i * 37 % N;
    double complex seen = qualified;
    while (!atomic_compare_exchange_strong(&qualified, &seen, seen + step)) {
    }
    Wide old = atomic_exchange(&token, ((Wide){i, i, i, i, i, i}));
    torn += old.parts[0] != old.parts[5];
    passed_on += old.parts[2];
    if (i % 3)
      add8(&mixed, 1, RELAXED);
    else
      __atomic_fetch_add(&mixed, 1, RELAXED);
  }
  Wide last = token;
  bool right = total == N * step && qualified == N * step && huge == (__int128)N << 63 && mixed == N;
  right &= !torn && passed_on + last.parts[2] == N * (N - 1) / 2;
  for (int i = 0; i < N; i++) right &= own[i] == i;
  if (!right) return puts("an update was lost"), 1;

  unsigned __int128 room[2] = {0};
#pragma omp target map(from : right) map(to : room)
  {
    char *odd = (char *)room + 1;
    right = works1((void *)room) && works2((void *)room) && works4((void *)room) && works8((void *)room) &&
            works16(room) && works4((void *)odd) && is_lock_free(8, room) && !is_lock_free(8, odd) && !is_lock_free(16, 0);
  }
  if (!right) return puts("a sized form is wrong"), 1;
}
