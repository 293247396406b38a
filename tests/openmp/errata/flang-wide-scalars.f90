! `do concurrent` reads scalars of 16 bytes, and each iteration can use one as scratch.
! @flags -g -fdo-concurrent-to-openmp=device
! @variant mended
! @variant unmended
! @flags --disable-pass=flang-wide-scalars
! @arch gfx90a
! @opt 0
! @exit 1
program wide_scalars
  implicit none
  complex(8) :: turn, scratch, points(300)
  integer(16) :: large, wholes(300)
  integer :: i
  turn = cmplx(2, 3 + command_argument_count(), 8)
  large = 2_16**100 + command_argument_count()
  do concurrent (i = 1:300)
    scratch = turn * i
    points(i) = scratch
    wholes(i) = large + i
  end do
  if (any(points /= turn * [(i, i = 1, 300)]) .or. wholes(7) /= large + 7) error stop 'half is lost'
end program
