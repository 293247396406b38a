! Each edit descriptor and specifier gives the host's bytes in a string, and reads as on the host.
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
  type point
    integer :: id
    real :: place(2)
    character(2) :: tag
  end type
contains
  subroutine exercise(seen, one)
    !$omp declare target
    type(record) :: seen
    integer :: one
    call writing(seen, 42 * one, -1234.5678d0 * one)
    call reading(seen)
  end subroutine

  subroutine writing(seen, n, x)
    type(record) :: seen
    integer :: n, status, table(2, -1:1)
    real(8) :: x
    character(90) :: line
    character(12) :: lines(6), pieces(2)
    namelist /group/ n, x, table
    table = reshape([1, 2, 3, 4, 5, 6], [2, 3])
    write (line, '(i5,i6.4,i0,i1,b8,o4,z4.3,l2,a,a2,a5,i3,i3,i12,1x,i0)') &
      n, -n, n, n, n, n, n, n > 0, 'abc', 'abc', 'abc', int(n, 1), int(n, 2), n * 10_8**9, n * 10_16**20
    SEE(line)
    write (line, '(f10.2,f0.1,e12.4,e12.3e3,d11.3,es11.3,en12.3,ex14.3)') x, real(x), x, x, x, x, x, x
    SEE(line)
    write (line, '(g12.5,g0,1x,g0.3,g4.1,2p,e12.3,0p,sp,f8.1,ss,f7.1,s,dc,f8.1,dp,f8.1)') x, x, x, n, x, -x, -x, x, x
    SEE(line)
    write (line, '(ru,f9.2,rd,f9.2,rz,f9.2,rn,f9.2,rc,f9.2,rp,f9.2,2(2f6.1))') x, x, x, x, x, x, (1.5, 2), (3d0, 4)
    SEE(line)
    write (line, 10) n, table(:, ::2)
10  format('say ''', t20, i2, tl8, "left", tr9, 3hold, 2x, *(i2, :, ','))
    SEE(line)
    write (line, *) n, x, real(x), (1.0, -2.0), .true., 'text', point(n, [0.5, 1e10], 'pt')
    SEE(line)
    write (line, *, decimal='comma', delim='quote', sign='plus', round='down') x / 7, 'a"b'
    SEE(line)
    lines = 'unwritten'
    write (lines(5:1:-2), '(i3/2i3)') n, table(:, 0)
    SEE(lines)
    pieces(1) = '(a,'
    pieces(2) = 'i4)'
    write (line, pieces) 'joined', n
    SEE(line)
    write (line, group)
    SEE(line)
    write (lines(1), '(i20)', iostat=status, iomsg=line) n
    SEE(status)
    SEE(line)
    write (line, '(l3)', err=20) x
    SEE(0)
20  continue
  end subroutine

  subroutine reading(seen)
    type(record) :: seen
    integer :: n, i, status, list(5), table(2, -1:1)
    integer(2) :: short
    real :: single
    real(8) :: x
    complex :: z
    complex(8) :: w
    logical :: flag
    type(point) :: p
    character(4) :: word
    character(60) :: line, lines(2)
    namelist /group/ n, x, table
    list = -1
    line = '3 10 2*20 1.5 2d-3 (1,2) (3,4) T "a b" 7 9 .5 .25 pt'
    read (line, *) n, (list(i), i = 1, n), single, x, z, w, flag, word, short, p
    SEE([real(8) :: list, single, x, z%re, z%im, w%re, w%im, merge(1, 0, flag), short, p%id, p%place])
    SEE(word // p%tag)
    lines(1) = '1 2 1 2 ff 17 101  12345 1.5e2 .t. words'
    lines(2) = '4,5'
    read (lines, '(bz,i4,bn,i4,z2,o3,b4,f7.2,e6.1,l4,1x,a)') list, single, x, flag, word
    SEE([real(8) :: list, single, x, merge(1, 0, flag)])
    SEE(word)
    read (lines, '(/f3.0)', decimal='comma', blank='null', pad='yes') x
    SEE(x)
    line = '1,,3/'
    read (line, *) list(5:1:-1)
    SEE(list)
    table = 0
    line = '&group table(2,0)=8, x=0.125 /'
    read (line, group)
    SEE([real(8) :: n, x, table])
    read (lines(2), *, iostat=status) n, i, short, single
    SEE([n, i, status])
    read (word, '(i4)', iostat=status, iomsg=line) n
    SEE(status)
    SEE(line)
    read (lines(2), *, end=30) list
    SEE(0)
30  continue
  end subroutine
end module
#include "support/compare.inc"
