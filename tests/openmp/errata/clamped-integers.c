// Floats are clamped to 16 bits, and 16-bit floats to 64, as on the host.
// @not-with -ffast-math
// @variant mended
// @variant saturating
// @flags -fno-strict-float-cast-overflow -DSATURATES
// @variant unmended
// @flags --disable-pass=clamped-integers
// @arch gfx90a
// @opt 2
// @exit 1
// @stderr the check on line
#include "conformance.h"

#ifndef SATURATES
#define SATURATES 0
#endif

typedef float floats __attribute__((ext_vector_type(2)));
typedef int ints __attribute__((ext_vector_type(2)));

static short narrow(float sample) {
  int whole = sample;
  return whole > 32767 ? 32767 : whole < -32768 ? -32768 : whole;
}

static short wide(float sample) {
  long whole = sample;
  return whole < -32768 ? -32768 : whole > 32767 ? 32767 : whole;
}

static short paired(float sample) {
  ints whole = __builtin_convertvector((floats){sample, sample + 1}, ints);
  return __builtin_elementwise_max(__builtin_elementwise_min(whole, (ints)32767), (ints)-32768).x;
}

int main(void) {
  enum { N = 6 };
  float samples[N] = {0, 7.5f, -7.5f, 4e4f, -4e4f, -32768.5f};
  short right[N] = {0, 7, -7, 32767, -32768, -32768}, got[4][N];
  _Float16 infinite[2] = {__builtin_inff(), -__builtin_inff()};
  long widened[N];
#pragma omp target parallel for
  for (int i = 0; i < N; i++) {
    got[0][i] = narrow(samples[i]);
    got[1][i] = wide(samples[N - 1 - i]);
    got[2][i] = paired(samples[(i + 1) % N]);
    if (SATURATES) got[3][i] = samples[i], widened[i] = infinite[i % 2];
  }
  for (int i = 0; i < N; i++) {
    CHECK(got[0][i] == right[i] && got[1][i] == right[N - 1 - i] && got[2][i] == right[(i + 1) % N]);
    if (SATURATES) CHECK(got[3][i] == right[i] && widened[i] == (i % 2 ? -__LONG_MAX__ - 1 : __LONG_MAX__));
  }
  return finish();
}
