! The edit descriptors that formats.f90 leaves out, or only writes, give the host's results.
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
  implicit none
contains
  subroutine exercise(seen, one)
    !$omp declare target
    type(record) :: seen
    integer :: one, n, m
    real(8) :: x, v(6)
    real :: y
    logical :: flag
    character(130) :: line
    character(4) :: word
    character(20, 4) :: wide
    integer(16) :: big
    n = 42 * one
    x = -1234.5678d0 * one
    write (line, '(b10.8,o5.4,z0,1x,b0,1x,o0,i0.5,es14.3e3,en14.3e1,ex16.3e2,g14.4e3,e0.3,es0.2e0)') n, n, n, n, n, n, x, x, x, x, x, x
    SEE(line)
    write (line, '(g3.1,g6.1,g0,g0,z17,l2,l2,d0.3,-1p,f9.1)') .true., 'ab', .false., 'cd', x, logical(n > 0, 1), logical(n < 0, 8), x, x
    SEE(line)
    write (line, '(2f9.1,a,a)') x / (one - 1), (x - x) / (one - 1), '', 4_'wide'
    SEE(line)
    line = '1.5d1 2.5e1 3.5e1 0x1.8p1 4.5   125'
    read (line, '(d6.1,es6.1,en6.1,ex8.1,g6.1,2p,f3.0)') v
    SEE(v)
    line = '12345678 1,5 0.1 T abcd'
    read (line, '(t5,i2,tl4,i2,tr5,dc,f3.1,dp,ru,f4.1,g2.0,1x,a2,:,i9)') n, m, x, y, flag, word
    SEE([real(8) :: n, m, x, (y - 0.125) * 1e9, merge(1, 0, flag)])
    SEE(word)
    line = '123456789012345678901234567890'
    read (line, *) big
    SEE(real(big, 8))
    write (wide, '(i4,a)') n, 'x'
    read (wide, '(i4)') m
    SEE([m, index(wide, 4_'x')])
  end subroutine
end module
#include "support/compare.inc"
