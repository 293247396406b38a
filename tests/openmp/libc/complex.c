// <math.h> and <complex.h> from C, with the infinities that multiplication and division must keep.
#include "conformance.h"
#include <complex.h>
#include <math.h>

int main(void) {
  double two = 2, infinity = INFINITY;
#pragma omp target
  {
    CHECK(fabs(sin(two) - 0.9092974268256817) < 1e-15 && fabsf(logf(two) - 0.6931472f) < 1e-6f && pow(two, 10) == 1024);
    double complex z = 1 + two * I, w = 3 - two * two * I;
    CHECK(z * w == 11 + 2 * I && z * w / w == z && cabs(w) == 5);
    float complex small = z, other = w;
    CHECK(small * other == 11 + 2 * I && cabsf(small * other / other - small) < 1e-6f);
    CHECK(isinf(creal(__builtin_complex(infinity, infinity) * __builtin_complex(1.0, two - 2))));
    CHECK(conj(z) == 1 - 2 * I && conjf(small) == 1 - 2 * I && cimag(z) == 2 && crealf(small) + cimagf(other) == -3);
    CHECK(cabs(w * 0x1p1000) == 5 * 0x1p1000 && cabs(w * 0x1p-1000) == 5 * 0x1p-1000);
    CHECK(cabsf(other * 0x1p120f) == 5 * 0x1p120f && isinf(cabsf(__builtin_complex(NAN, (float)-infinity))));
    CHECK(isinf(creal(z / (z - z))) && z / __builtin_complex(infinity, infinity) == 0);
  }
  return finish();
}
