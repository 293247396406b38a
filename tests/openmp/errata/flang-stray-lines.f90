! With `-g`, a region of a generic kernel is inlined through calls that have no line.
! @flags -g
! @variant mended
! @variant unmended
! @flags --disable-pass=flang-stray-lines
! @arch gfx90a
! @opt 2
! @link-error dbg
program stray_lines
  implicit none
  integer :: i, total
  complex(8) :: turn
  total = 0
  turn = 0
  !$omp target map(total, turn)
  !$omp critical
  total = 1
  !$omp end critical
  !$omp parallel do reduction(+: turn)
  do i = 1, 100
    turn = turn + cmplx(i, -3, 8)
  end do
  !$omp parallel do reduction(+: total)
  do i = 1, 100
    total = total + i
  end do
  !$omp end target
  if (turn /= (5050, -300) .or. total /= 5051) error stop 'wrong sums'
end program
