// Scans of any length, from the variable's own value, in each construct that may have one.
// @variant mended
// @variant unmended
// @flags --disable-pass=scan
// @arch gfx90a
// @opt 2
// @link-error flog2
#include "conformance.h"

#define PRAGMA(...) _Pragma(#__VA_ARGS__)
#define INCLUSIVE(...)                                  \
  PRAGMA(omp __VA_ARGS__ reduction(inscan, + : sum))    \
  for (int i = from; i < to; i++) {                     \
    sum += i;                                           \
    PRAGMA(omp scan inclusive(sum)) out[i] = sum;       \
  }

enum { N = 300, START = 1000 };

struct Span {
  short low, high;
};
#pragma omp declare reduction(widen : Span : omp_out = {omp_in.low < omp_out.low ? omp_in.low : omp_out.low, \
    omp_in.high > omp_out.high ? omp_in.high : omp_out.high}) initializer(omp_priv = {N, -N})

static void check(int from, int to) {
  long sum, out[N];
  auto expect = [&](int lag) {
    long expected = START;
    for (int i = from; i < to; i++) expected += i, CHECK(out[i] == expected - lag * i), out[i] = 0;
    CHECK(sum == expected);
    sum = START;
  };
  sum = START;
#pragma omp target map(sum, out)
  INCLUSIVE(parallel for)
  expect(0);
#pragma omp target map(sum, out)
  {
    keep_generic_mode();
    INCLUSIVE(parallel for simd num_threads(70))
  }
  expect(0);
#pragma omp target parallel map(sum, out)
  INCLUSIVE(for)
  expect(0);

  Span span = {5, 5}, spans[N];
#pragma omp target map(sum, out, span, spans)
#pragma omp parallel for reduction(inscan, + : sum) reduction(inscan, widen : span)
  for (int i = from; i < to; i++) {
    out[i] = sum, spans[i] = span;
#pragma omp scan exclusive(sum, span)
    sum += i, span = {(short)(i < span.low ? i : span.low), (short)(i > span.high ? i : span.high)};
  }
  expect(1);
  for (int i = from + 1; i < to; i++) CHECK(spans[i].low == from && spans[i].high == (i > 6 ? i - 1 : 5));
}

int main(int argc, char **) {
  for (int length : (int[]){-2, 0, 1, 2, 64, N - 3}) check(2 + argc, 2 + argc + length);
  return finish();
}
