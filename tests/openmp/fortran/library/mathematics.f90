! The mathematical and numeric intrinsics give the host's results, to a few units in the last place.
! @flags -cpp
! @variant debug
! @flags -g
! @arch gfx1100
! @opt 0
! @variant optimised
! @arch gfx90a
! @opt 2
! @not-with -g -Os -ffast-math --disable-pass=all
#include "support/results.inc"
module cases
  use results
  use ieee_arithmetic
  implicit none
contains
  subroutine exercise(seen, one)
    !$omp declare target
    type(record) :: seen
    integer :: one, i
    real(8), parameter :: xs(*) = [0.3d0, -1.7d0, 4.25d0, 29d0, 1d-9, -0.6d0]
    real(8), parameter :: ys(*) = [0.7d0, 0.2d0, -3d0, -11d0, 2d-9, -1.5d0]
    real(8) :: odd(5)
    do i = 1, size(xs)
      call singles(seen, real(xs(i)), cmplx(xs(i), ys(i)), i * one)
      call doubles(seen, xs(i), cmplx(xs(i), ys(i), 8), i * one)
    end do
    ! The sign of zero chooses the side of a branch cut.
    do i = -one, one, 2
      call complex_doubles(seen, cmplx(-2, sign(0d0, real(i, 8)), 8))
      call complex_doubles(seen, cmplx(sign(0d0, real(i, 8)), 2, 8))
    end do
    call complex_doubles(seen, cmplx(400 * one, 1, 8))
    odd = [0d0, -tiny(0d0) / 64, huge(0d0), ieee_value(0d0, ieee_positive_inf), ieee_value(0d0, ieee_quiet_nan)]
    do i = 1, size(odd)
      call model_doubles(seen, odd(i), one)
      call model_singles(seen, real(odd(i)), one)
    end do
    SEE([bessel_jn(0, 2 * one, odd(1)), bessel_yn(0, one, odd(1)), bessel_jn(2, one, 1d0)])
    SEE([bessel_jn(one, 2, real(odd(1))), bessel_yn(one, 2, real(odd(1)))])
    do i = 0, 40, 3
      SEE([selected_int_kind(i), selected_logical_kind(2 * i), selected_real_kind(i / 3, i * 7)])
    end do
    SEE([selected_real_kind(99 * one), selected_real_kind(r=9999 * one), selected_real_kind(99, 9999 * one)])
    SEE([selected_real_kind(one, radix=3 * one), selected_char_kind(repeat('ascii ', one))])
    SEE([selected_char_kind(repeat('ISO_10646', one)), selected_char_kind(repeat('x', one))])
  end subroutine

#define REAL_FUNCTIONS \
    SEE([sin(x), cos(x), tan(x), sinh(x), cosh(x), tanh(x), exp(x), atan(x), asinh(x), atan2(x, z%im)]); \
    SEE([asin(x / 30), acos(x / 30), atanh(x / 30), acosh(1 + abs(x)), log(abs(x)), log10(abs(x)), sqrt(abs(x))]); \
    SEE([sind(x), cosd(x), atand(x), sinpi(x / 9), cospi(x / 9), atanpi(x), hypot(x, z%im)]); \
    SEE([gamma(x), log_gamma(x), erf(x), erfc(x / 4), erfc_scaled(x)]); \
    SEE([bessel_j0(x), bessel_j1(x), bessel_jn(n, x / 2), bessel_y0(abs(x)), bessel_y1(abs(x))]); \
    SEE([bessel_yn(n / 2, abs(x)), bessel_jn(n / 2, 3, abs(x)), bessel_yn(0, n / 2, abs(x))]); \
    SEE([mod(x, z%im), modulo(x, z%im), ieee_rem(x, z%im), aint(x), anint(x), dim(x, z%im), sign(x, z%im)]); \
    SEE([x**(n - 3), abs(x)**(z%im / 4), abs(z), ieee_fma(x, x, x), ieee_rint(x)]); \
    SEE([nint(x), floor(x), ceiling(x), int(nint(x, 8)), n**(n - 2)]); \
    SEE([z**(n - 3), z**int(3 - n, 8), z**(z / 16), z**0.5, z / (z + 1)])
#define COMPLEX_FUNCTIONS \
    SEE([sqrt(z), exp(z), log(z), sin(z), cos(z), tan(z), sinh(z), cosh(z), tanh(z)]); \
    SEE([asin(z), acos(z), atan(z), asinh(z), acosh(z), atanh(z)])
#define MODEL_FUNCTIONS \
    SEE([exponent(x), int(exponent(x) + 0_8)]); \
    SEE([fraction(x), spacing(x), rrspacing(x), scale(x, -3 * n), set_exponent(x, n), scale(x, n * 2_8**40)]); \
    SEE([nearest(x, 1.0) - x, nearest(x, -1.0) - x, ieee_next_after(x, -x) - x, ieee_next_up(x) - x]); \
    SEE([ieee_logb(x), ieee_scalb(x, n), ieee_copy_sign(x, -1.0), ieee_max_num(x, x / 2), ieee_min_mag(x, x / 2)]); \
    SEE([ieee_is_nan(x), ieee_is_finite(x), ieee_is_normal(x), ieee_is_negative(x), ieee_unordered(x, x)]); \
    SEE([ieee_class(x) == ieee_positive_zero, ieee_quiet_lt(x, 2 * x), ieee_signaling_gt(x, 2 * x)])

  subroutine singles(seen, x, z, n)
    type(record) :: seen
    real :: x
    complex :: z
    integer :: n
    REAL_FUNCTIONS
    COMPLEX_FUNCTIONS
    call model_singles(seen, x, n)
  end subroutine

  subroutine doubles(seen, x, z, n)
    type(record) :: seen
    real(8) :: x
    complex(8) :: z
    integer :: n
    REAL_FUNCTIONS
    call complex_doubles(seen, z)
    call model_doubles(seen, x, n)
  end subroutine

  subroutine complex_doubles(seen, z)
    type(record) :: seen
    complex(8) :: z
    COMPLEX_FUNCTIONS
  end subroutine

  subroutine model_singles(seen, x, n)
    type(record) :: seen
    real :: x
    integer :: n
    MODEL_FUNCTIONS
  end subroutine

  subroutine model_doubles(seen, x, n)
    type(record) :: seen
    real(8) :: x
    integer :: n
    MODEL_FUNCTIONS
  end subroutine
end module
#include "support/compare.inc"
