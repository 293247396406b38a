! The second loop of a region reads what other waves wrote in the first.
! @variant mended
! @variant unmended
! @flags --disable-pass=flang-loop-barrier
! @arch gfx90a
! @opt 2
! @run --check
! @exit nonzero
! @stderr race
program loop_barrier
  implicit none
  integer :: i, first(600), second(600)
  first = 0
  !$omp target parallel map(first, second)
  !$omp do
  do i = 1, 600
    first(i) = i
  end do
  !$omp do
  do i = 1, 600
    second(i) = first(601 - i)
  end do
  !$omp end target parallel
  if (any(second /= [(601 - i, i = 1, 600)])) error stop 'wrong values'
end program
