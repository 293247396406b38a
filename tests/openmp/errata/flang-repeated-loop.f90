! Each iteration of a `teams loop` runs once, also if it calls a procedure or holds another `loop`.
! @variant mended
! @variant unmended
! @flags --disable-pass=flang-repeated-loop
! @arch gfx90a
! @opt 2
! @exit 1
! @stderr an iteration with a call ran more than once
program repeated_loop
  implicit none
  integer :: i, j, visits(100), cells(10, 100), total
  visits = 0
  total = 0
  !$omp target teams loop reduction(+: total)
  do i = 1, 100
    call visit(visits(i))
    total = total + i
  end do
  if (any(visits /= 1)) error stop 'an iteration with a call ran more than once'
  if (total /= 5050) error stop 'wrong total'

  cells = 0
  !$omp target teams
  !$omp loop
  do i = 1, 100
    call visit(visits(i))
    !$omp parallel
    !$omp loop
    do j = 1, 10
      call visit(cells(j, i))
    end do
    !$omp end parallel
  end do
  !$omp end target teams
  if (any(visits /= 2) .or. any(cells /= 1)) error stop 'wrong with an inner loop'
contains
  subroutine visit(count)
    !$omp declare target
    integer, intent(inout) :: count
    !$omp atomic
    count = count + 1
  end subroutine
end program
