// Evaluates `CASES` on sets of `INPUTS` words: as kernels for the device, as a filter on the host.
// `CASES` calls its arguments with each expression: the first for those whose inputs differ by lane,
// the second for those whose inputs are the same in a whole wave, which the scalar unit evaluates.

typedef VECTOR(i16, 2) i16x2;
typedef VECTOR(u16, 2) u16x2;
typedef VECTOR(f16, 2) f16x2;
typedef VECTOR(f32, 2) f32x2;

#define INLINE static inline __attribute__((always_inline))
#define CAST(to, from, value) (((union { from a; to b; }){.a = (value)}).b)
#define IN_u64(n) in[n]
#define IN_f16(n) CAST(f16, u16, in[3 + n])
#define IN_f32(n) CAST(f32, u32, in[6 + n])
#define IN_f64(n) CAST(f64, u64, in[9 + n])

// Processors may differ in which NaN they give.
#define BITS_u64(value) (u64)(value)
#define DEFINE_BITS(type, bits)                                                                    \
  INLINE u64 BITS_##type(type value) { return value != value ? 1 : CAST(bits, type, value); }
DEFINE_BITS(f16, u16)
DEFINE_BITS(f32, u32)
DEFINE_BITS(f64, u64)

#define E(name) __builtin_elementwise_##name

#define ON_INTEGERS(type)                                                                          \
  INLINE type divide_##type(type a, type b) { return b == 0 || b == (type)-1 ? a : a / b; }        \
  INLINE type remainder_##type(type a, type b) { return b == 0 || b == (type)-1 ? a : a % b; }
ON_INTEGERS(i8) ON_INTEGERS(i16) ON_INTEGERS(i32) ON_INTEGERS(i64)
ON_INTEGERS(u8) ON_INTEGERS(u16) ON_INTEGERS(u32) ON_INTEGERS(u64)

#define ON_PAIRS(type) INLINE type difference_##type(type##x2 pair) { return pair.x - pair.y; }
ON_PAIRS(i16) ON_PAIRS(u16) ON_PAIRS(f16) ON_PAIRS(f32)

// Where a case keeps values: 8 words each of global memory and of LDS that are its thread's own.
typedef struct { u64 *global, *shared; } Places;

// Every size of load and store, at offsets that differ by lane.
INLINE u64 sizes(const u64 *in, u64 *words) {
  for (int i = 0; i < 8; i++) words[i] = in[i];
  ((u8 *)words)[in[0] % 64] = in[1] >> 16;
  ((u16 *)words)[in[1] % 32] = in[2] >> 16;
  ((u32 *)words)[in[2] % 16] = in[0];
  __asm__ volatile("" ::: "memory");
  i16x2 halves = {((i8 *)words)[in[3] % 64], ((i16 *)words)[in[4] % 32]};
  u16x2 bytes = {((u16 *)words)[in[5] % 32], ((u8 *)words)[in[6] % 64]};
  u64 unaligned, sum = CAST(u32, i16x2, halves) * 3l + CAST(u32, u16x2, bytes);
  __builtin_memcpy(&unaligned, (u8 *)words + in[7] % 56, 8);
  for (int i = 0; i < 8; i++) sum = sum * 31 + words[i];
  return sum + unaligned + ((i16 *)words)[in[8] % 32];
}

#define ATOMICS(type)                                                                              \
  INLINE u64 atomics_##type(const u64 *in, u64 *words) {                                           \
    type *p = (type *)words, expected = in[0] & 1 ? in[1] : in[2];                                 \
    u64 sum = 0;                                                                                   \
    *p = in[1];                                                                                    \
    sum = sum * 31 + __atomic_compare_exchange_n(p, &expected, in[0], 0, 0, 0) + expected;         \
    sum = sum * 31 + __atomic_fetch_add(p, in[1], 0);                                              \
    sum = sum * 31 + __atomic_fetch_min(p, in[2], 0);                                              \
    sum = sum * 31 + __atomic_fetch_sub(p, in[0], 0);                                              \
    sum = sum * 31 + __atomic_fetch_max(p, in[1], 0);                                              \
    sum = sum * 31 + __atomic_fetch_xor(p, in[2], 0);                                              \
    sum = sum * 31 + __atomic_fetch_and(p, in[0], 0);                                              \
    __atomic_fetch_or(p, in[1], 0);                                                                \
    sum = sum * 31 + __atomic_exchange_n(p, in[2], 0);                                             \
    return sum * 31 + *p;                                                                          \
  }
ATOMICS(i32) ATOMICS(u32) ATOMICS(i64) ATOMICS(u64) ATOMICS(u8)

#define FLOAT_ATOMICS(type)                                                                        \
  INLINE u64 atomics_##type(const u64 *in, u64 *words) {                                           \
    type *p = (type *)words;                                                                       \
    *p = (i32)in[0];                                                                               \
    __atomic_fetch_add(p, (type)(i16)in[1], 0);                                                    \
    __atomic_fetch_min(p, (type)(i32)in[2], 0);                                                    \
    return BITS_##type(__atomic_fetch_max(p, (type)(i32)in[1], 0)) * 31 + BITS_##type(*p);         \
  }
FLOAT_ATOMICS(f32) FLOAT_ATOMICS(f64)

// The compiler cannot tell which memory the result is in.
NOINLINE static u64 *either(const u64 *in, Places places, u64 *stack) {
  return in[0] % 3 == 0 ? places.global : in[0] % 3 == 1 ? places.shared : stack;
}

// Registers that are chosen at run time.
INLINE u64 indexed(const u64 *in) {
  VECTOR(u32, 32) vector;
  for (int i = 0; i < 32; i++) vector[i] = in[i % 12] >> i;
  vector[in[0] % 32] = in[1];
  return vector[in[2] % 32] + vector[in[0] % 32 ^ 1] * 3l + vector[5];
}

NOINLINE static u64 recurse(u64 n, u64 value) {
  return n ? recurse(n - 1, value * 3) * recurse(n / 2, value) + n : value;
}
NOINLINE static u64 subtract(u64 a, u64 b) { return a - b; }
static u64 (*const volatile functions[])(u64, u64) = {recurse, subtract};

INLINE u64 dots(const u64 *in) {
  i32 sum = in[2];
  for (int i = 0; i < 32; i += 8) sum += (i8)(in[0] >> i) * (i8)(in[1] >> i);
  return sum;
}

#define SKIP(expression)
#define STORE(expression) out[next++] = expression, APART;

#ifdef __AMDGCN__
// Keeps the cases apart, so that they compile quickly.
#define APART ({ __asm__ volatile("" ::: "memory"); })

KERNEL by_lane(const u64 *in, u64 *out, u64 *scratch) {
  SHARED u64 lds[64 * 8];
  u64 set = TEAM * 64 + THREAD, next = 0, stack[8];
  Places places = {scratch + set * 8, (u64 *)&lds[THREAD * 8]};
  in += set * INPUTS, out += set * COUNT;
  CASES(STORE, SKIP)
}

KERNEL by_wave(const u64 *restrict all, u64 *out) {
  u64 next = BY_LANE, in[INPUTS];
#pragma unroll
  for (int i = 0; i < INPUTS; i++) in[i] = all[TEAM * INPUTS + i];
  out += TEAM * COUNT;
  CASES(SKIP, STORE)
}
#else
#define APART 0
long read(int, void *, u64), write(int, const void *, u64);

int main(void) {
  u64 in[INPUTS], out[COUNT], global[8], shared[8], stack[8];
  Places places = {global, shared};
  for (u64 next = 0; read(0, in, sizeof in) == sizeof in; next = 0) {
    CASES(STORE, STORE)
    if (write(1, out, sizeof out) != sizeof out) return 1;
  }
}
#endif
