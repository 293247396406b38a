! The bit, conversion and remaining elemental intrinsics give the host's results.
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
    integer :: one
    call bits(seen, -123456789 * one, 5 * one)
    call numbers(seen, 0.3d0 * one, 0.3 * one, one)
    call letters(seen, one)
  end subroutine

  subroutine bits(seen, i, n)
    type(record) :: seen
    integer :: i, n, j
    integer(16) :: w
    SEE([ishft(i, n), ishft(i, -n), ishftc(i, n), ishftc(i, -n, 11), shifta(i, n), shiftl(i, n), shiftr(i, n + 27)])
    SEE([ibits(i, n, 9), ibset(i, n), ibclr(i, n), not(i), iand(i, n), ior(i, n), ieor(i, n), merge_bits(i, n, 255)])
    SEE([popcnt(i), poppar(i), leadz(n), trailz(8 * n), leadz(n - 5), dshiftl(i, n, n), dshiftr(i, n, n), maskl(n), maskr(n)])
    SEE([btest(i, n), bge(i, n), bgt(i, n), ble(i, n), blt(i, n)])
    j = 0
    call mvbits(i, n, 7, j, 3)
    w = i * 10_16**20
    SEE([j, popcnt(w), trailz(w), int(mod(w, 1000003_16 * n)), int(modulo(w, 7_16 * n)), int(w / (10_16**22 + n))])
    SEE([mod(i, n), modulo(i, n), dim(n, i), sign(n, i), abs(i)])
  end subroutine

  subroutine numbers(seen, x, y, one)
    type(record) :: seen
    real(8) :: x
    real :: y
    integer :: one
    SEE([dprod(y, y), aimag(conjg(cmplx(x, x, 8))), max(x, -x, 0.1d0), min(x, -x), atan(x, -x)])
    SEE([tand(x), asind(x), acosd(x), atan2d(x, -x), tanpi(x), asinpi(x), acospi(x), atan2pi(x, -x)])
    SEE([tand(y), asind(y), acosd(y), atan2d(y, -y), tanpi(y), asinpi(y), acospi(y), atan2pi(y, -y)])
    SEE([ieee_next_down(x) - x, ieee_min_num(x, -x), ieee_max_mag(x, -2 * x), ieee_max_num_mag(x, -2 * x), ieee_max(x, -x)])
    SEE([ieee_signbit(-x), ieee_quiet_eq(x, x), ieee_quiet_ge(x, -x), ieee_signaling_ne(x, x)])
    SEE([real(ieee_int(x * 9, ieee_nearest), 8), ieee_real(one, 8)])
  end subroutine

  subroutine letters(seen, one)
    type(record) :: seen
    integer :: one
    character(5) :: word
    character(5, 2) :: wide
    word = achar(96 + one) // 'b' // new_line(word)
    SEE(word)
    SEE([lgt(word, 'ab'), lle(word, 'b')])
    wide = word
    SEE([iachar(word(2:2)), index(wide, 2_'b'), scan(wide, 2_'b'), verify(wide, 2_'a'), len_trim(adjustr(wide))])
  end subroutine
end module
#include "support/compare.inc"
