// Each function of <math.h> and <complex.h> is within the ulps of the host's that docs/libraries.md states: as clang's
// header maps it, and by its own name. An argument gives the number of points, and has the largest errors printed.
// @arch gfx90a
// @opt 2
// @not-with -ffast-math
#include "conformance.h"
#include <complex.h>
#include <float.h>
#include <math.h>
#include <stdint.h>
#include <string.h>

// The name, its arguments, and its bound.
#define REALS(X) \
  X(acos, (x), 2) X(asin, (x), 2) X(atan, (x), 2) X(atan2, (x, y), 2) X(cos, (x), 2) X(sin, (x), 2) X(tan, (x), 2) \
  X(acosh, (x), 2) X(asinh, (x), 2) X(atanh, (x), 2) X(cosh, (x), 2) X(sinh, (x), 2) X(tanh, (x), 2) \
  X(exp, (x), 2) X(exp2, (x), 2) X(expm1, (x), 2) X(log, (x), 2) X(log10, (x), 2) X(log1p, (x), 2) X(log2, (x), 2) \
  X(cbrt, (x), 4) X(hypot, (x, y), 2) X(pow, (x, y), 2) X(erf, (x), 2) X(erfc, (x), 8) X(tgamma, (x < -30 ? -x : x), 64) \
  X(lgamma, (x < 0 ? -x : x), 8) X(sqrt, (x), 0) X(fabs, (x), 0) X(logb, (x), 0) X(ceil, (x), 0) X(floor, (x), 0) \
  X(nearbyint, (x), 0) X(rint, (x), 0) X(round, (x), 0) X(trunc, (x), 0) X(fmod, (x, y), 0) X(remainder, (x, y), 0) \
  X(copysign, (x, y), 0) X(nextafter, (x, y), 0) X(fdim, (x, y), 0) X(fmax, (x, y), 0) X(fmin, (x, y), 0) \
  X(fma, (x, y, x), 0) X(ldexp, (x, n), 0) X(scalbn, (x, n), 0) X(scalbln, (x, n), 0) X(ilogb, (x == x ? x : 0), 0) \
  X(lrint, (tame), 0) X(llrint, (tame), 0) X(lround, (tame), 0) X(llround, (tame), 0) X(frexp, (x, &whole), 0) \
  X(modf, (x, &part), 0) X(remquo, (x, y, &whole), 0)
#define COMPLEXES(X) \
  X(cacos) X(casin) X(catan) X(ccos) X(csin) X(ctan) X(cacosh) X(casinh) X(catanh) X(ccosh) X(csinh) X(ctanh) \
  X(cexp) X(clog) X(csqrt) X(cproj) X(conj) X(cabs) X(carg)

#define REAL_ROWS(name, arguments, bound) {#name, bound}, {"&" #name, bound},
#define COMPLEX_ROWS(name) {#name, 8}, {#name, 8},
static const struct {
  const char *name;
  int bound;
} rows[] = {REALS(REAL_ROWS){"frexp's exponent"}, {"modf's whole part"}, {"remquo's quotient"}, COMPLEXES(COMPLEX_ROWS)};
#define TWO(name) +2
enum { ROWS = sizeof rows / sizeof *rows, FIRST_COMPLEX = ROWS - (0 COMPLEXES(TWO)) };

#pragma omp begin declare target
// clang's header replaces only a call that names the function.
#define REAL(name, arguments, suffix) \
  *to++ = name##suffix arguments; \
  { __typeof__(name##suffix) *function = name##suffix; *to++ = function arguments; }
#define COMPLEX(name, suffix) w = name##suffix(z), *to++ = __real__ w, *to++ = __imag__ w;
#define REAL_DOUBLE(name, arguments, bound) REAL(name, arguments, )
#define REAL_FLOAT(name, arguments, bound) REAL(name, arguments, f)
#define COMPLEX_DOUBLE(name) COMPLEX(name, )
#define COMPLEX_FLOAT(name) COMPLEX(name, f)
#define EVALUATE(type, suffix, real, imaginary) \
  static void in_##type(type x, type y, int n, type *to) { \
    type tame = x > -1e9 && x < 1e9 ? x : 2.5, part; \
    type complex z = __builtin_complex(x, y), w; \
    int whole; \
    REALS(real) \
    *to++ = (frexp##suffix(x, &whole), isfinite(x) ? whole : 0); \
    *to++ = (modf##suffix(x, &part), part); \
    *to++ = isnan(remquo##suffix(x, y, &whole)) ? 0 : whole % 8; \
    COMPLEXES(imaginary) \
  }
EVALUATE(double, , REAL_DOUBLE, COMPLEX_DOUBLE)
EVALUATE(float, f, REAL_FLOAT, COMPLEX_FLOAT)
#pragma omp end declare target

// How many values of the type lie between the two. C leaves the signs of some zeros and complex infinities open; the
// library's own tests have those.
static double distance(double ours, double theirs, int is_float, int is_complex) {
  if (ours == theirs || isnan(ours) && isnan(theirs)) return 0;
  if (!isfinite(ours) || !isfinite(theirs)) return is_complex && isinf(ours) && isinf(theirs) ? 0.5 : INFINITY;
  double size = fabs(theirs), step = is_float ? size - nextafterf(size, -1) : size - nextafter(size, -1);
  return fabs(ours - theirs) / step;
}

// These have zeros all over, so their errors are held against their size round about.
static void powers_and_bessel_functions(int count) {
  struct { double x, j, y; float small_j, small_y; double complex z, w, power; float complex small_power; } *all = malloc(count * sizeof *all);
  for (int i = 0; i < count; i++) {
    all[i].x = exp2(8 * drand48() - 2);
    all[i].z = (float)(8 * drand48() - 4) + (float)(8 * drand48() - 4) * I;
    all[i].w = (float)(8 * drand48() - 4) + (float)(8 * drand48() - 4) * I;
  }
#define ORDER(i) ((i) % 31 - 10)
#pragma omp target teams distribute parallel for map(all[ : count])
  for (int i = 0; i < count; i++) {
    all[i].j = jn(ORDER(i), all[i].x), all[i].small_j = jnf(ORDER(i), all[i].x);
    all[i].y = yn(ORDER(i), all[i].x), all[i].small_y = ynf(ORDER(i), all[i].x);
    all[i].power = cpow(all[i].z, all[i].w), all[i].small_power = cpowf(all[i].z, all[i].w);
  }
  for (int i = 0; i < count; i++) {
    double x = all[i].x, j = jn(ORDER(i), x), y = yn(ORDER(i), x), swing = x > abs(ORDER(i)) ? hypot(j, y) : 0;
    CHECK(fabs(all[i].j - j) <= 32 * DBL_EPSILON * fmax(fabs(j), swing));
    CHECK(fabs(all[i].y - y) <= 32 * DBL_EPSILON * fmax(fabs(y), swing));
    j = jn(ORDER(i), (float)x), y = yn(ORDER(i), (float)x);
    CHECK(fabs(all[i].small_j - j) <= FLT_EPSILON * fmax(fabs(j), swing) + FLT_MIN);
    CHECK(fabs(all[i].small_y - y) <= FLT_EPSILON * fmax(fabs(y), swing) || fabs(y) > FLT_MAX);
    double complex power = cpow(all[i].z, all[i].w);
    double bound = 8 * fmax(1, cabs(all[i].w * clog(all[i].z))) * cabs(power);
    CHECK(cabs(all[i].power - power) <= bound * DBL_EPSILON && cabs(all[i].small_power - power) <= bound * FLT_EPSILON);
  }
}

int main(int argc, char **argv) {
  const double special[] = {0, -0.0, 1, -1, 0.5, 2.5, 1e-42, 1e-310, 700, 3e38, INFINITY, -INFINITY, NAN};
  int count = argc > 1 ? atoi(argv[1]) : 512, kinds = sizeof special / sizeof *special, good = 1;
  double (*points)[2] = malloc(count * sizeof *points), (*doubles)[ROWS] = malloc(count * sizeof *doubles);
  float (*floats)[ROWS] = malloc(count * sizeof *floats);
  for (int i = 0; i < count; i++)
    for (int part = 0; part < 2; part++)
      points[i][part] = i < kinds * kinds ? special[part ? i % kinds : i / kinds]
                                          : (drand48() - 0.5) * exp2((drand48() - 0.4) * (i % 4 ? 12 : 200));
#pragma omp target teams distribute parallel for map(to : points[ : count]) map(from : doubles[ : count], floats[ : count])
  for (int i = 0; i < count; i++) {
    in_double(points[i][0], points[i][1], i % 301 - 150, doubles[i]);
    in_float(points[i][0], points[i][1], i % 301 - 150, floats[i]);
  }

  double worst[ROWS][2] = {0};
  for (int i = 0; i < count; i++) {
    double wide[ROWS];
    float narrow[ROWS];
    in_double(points[i][0], points[i][1], i % 301 - 150, wide);
    in_float(points[i][0], points[i][1], i % 301 - 150, narrow);
    for (int row = 0; row < ROWS; row++)
      for (int is_float = 0; is_float < 2; is_float++) {
        double ours = is_float ? floats[i][row] : doubles[i][row], theirs = is_float ? narrow[row] : wide[row];
        double error = distance(ours, theirs, is_float, row >= FIRST_COMPLEX);
        if (error > rows[row].bound && error > worst[row][is_float])
          good = 0, printf("%s%s(%a, %a) is %a, not %a\n", rows[row].name, is_float ? "f" : "", points[i][0], points[i][1], ours, theirs);
        worst[row][is_float] = fmax(worst[row][is_float], error);
      }
  }
  for (int row = 0; argc > 1 && row < ROWS; row++) printf("%s %g %g\n", rows[row].name, worst[row][0], worst[row][1]);
  powers_and_bessel_functions(count);
  return good ? finish() : 1;
}
