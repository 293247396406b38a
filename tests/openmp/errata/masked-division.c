// A vectorised loop divides only where the divisor is not 0. Whether the division gets a mask depends on costs, unless a flag forces it.
// @variant mended
// @variant forced
// @llvm 23
// @flags -mllvm -force-widen-divrem-via-masked-intrinsic
// @variant unmended
// @flags -mllvm -force-widen-divrem-via-masked-intrinsic --disable-pass=masked-division
// @arch gfx90a
// @opt 2
// @link-error Do not know how to split this operator's operand
#include "conformance.h"

static int mixed(int a, int b) {
  return b ? a / b + (a + 1) % b + (int)((unsigned)a / b % 1000 + (a + 2u) % b % 1000) : -1;
}

int main(void) {
  enum { N = 64 };
  int a[N], b[N], got[N];
  for (int i = 0; i < N; i++) a[i] = 37 * i - 1000, b[i] = i % 7 - 3;
#pragma omp target simd simdlen(2)
  for (int i = 0; i < N; i++) got[i] = mixed(a[i], b[i]);
  for (int i = 0; i < N; i++) CHECK(got[i] == mixed(a[i], b[i]));
  return finish();
}
