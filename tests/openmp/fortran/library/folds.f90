! The numeric and logical reductions give the host's results, with dim, mask and back.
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
    integer :: one, i, a(3, 4)
    a = reshape([(mod(7 * i * one, 5) - 1, i = 1, 12)], [3, 4])
    call folds(seen, a, real(a), real(a, 8), cmplx(a, one, 8), a > 0, one)
  end subroutine

  subroutine folds(seen, a, r, d, z, mask, one)
    type(record) :: seen
    integer :: a(:, :), one
    real :: r(:, :)
    real(8) :: d(:, :)
    complex(8) :: z(:, :)
    logical :: mask(:, :)
    SEE([norm2(r), norm2(r, one), norm2(r * 1e30), norm2(r(:0, :))])
    SEE([norm2(d), norm2(d, 1 + one), norm2(d * 1d200), norm2(d * 1d-200)])
    SEE([product(a, mask), product(a, one), product(a, 1 + one, mask), sum(a, one, mask)])
    SEE([product(z), product(z, one, mask), sum(z, 1 + one), sum(z, mask)])
    SEE([product(d, one), sum(d, one, one == 0), maxval(d(:0, :)), minval(d, one, d > 9)])
    SEE([count(mask), count(mask, one), int(count(mask, 1 + one, kind=2))])
    SEE([all(mask), any(mask), all(mask, one), any(mask, 1 + one), dot_product(mask(:, 1), mask(:, 2))])
    SEE([maxloc(a, back=one == 1), minloc(r, mask), maxloc(d, one, mask, back=.true.), int(minloc(a, 1 + one, kind=1))])
    SEE([maxloc(a(:0, :)), minloc(d, d > 9), dot_product(a(:, 1), a(:, 2))])
    d(1, :) = ieee_value(0d0, ieee_quiet_nan)
    SEE([maxval(d), minval(d, 1 + one)])
    SEE([maxloc(d), minloc(d, 1 + one), maxloc(d(1, :))])
  end subroutine
end module
#include "support/compare.inc"
