// <cmath> and <complex> agree with the host's, through the ROCm device libraries.
// @opt 2
#include "conformance.h"
#include <cmath>
#include <complex>
#include <limits>

enum { POINTS = 16, RESULTS = 48 };

template <class Real> static void evaluate(Real x, Real *out) {
  using namespace std;
  int exponent;
  for (Real value : {sin(x), cos(x), tan(x), asin(x / 9), acos(x / 9), atan2(x, Real(2)), sinh(x), tanh(x), exp(x),
                     exp2(x), expm1(x), log(x), log10(x), log1p(x), pow(x, Real(1.7)), sqrt(x), cbrt(x),
                     hypot(x, Real(3)), erf(x), tgamma(x), fmod(x, Real(0.7)), floor(x), round(x), fma(x, x, x),
                     ldexp(x, 3), frexp(x, &exponent), fmax(x, Real(2)), copysign(x, Real(-1))})
    *out++ = value;
  complex<Real> z(x, 1 - x), w(0.5, 2);
  for (complex<Real> value : {z * w, z / w, exp(z), log(z), sqrt(z), sin(z), pow(z, w), conj(z), polar(x, x),
                              complex<Real>(abs(z), arg(z))})
    *out++ = value.real(), *out++ = value.imag();
}

template <class Real> static void compare() {
  Real device[POINTS][RESULTS], host[RESULTS];
#pragma omp target parallel for map(from : device)
  for (int point = 0; point < POINTS; point++) evaluate<Real>(0.3 + point * 0.53, device[point]);
  for (int point = 0; point < POINTS; point++) {
    evaluate<Real>(0.3 + point * 0.53, host);
    for (int i = 0; i < RESULTS; i++)
      CHECK(std::abs(device[point][i] - host[i]) <= 256 * std::numeric_limits<Real>::epsilon() * (1 + std::abs(host[i])));
  }
}

int main() {
  compare<float>();
  compare<double>();
  return finish();
}
