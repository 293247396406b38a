! A statement before a `parallel do` is run by every thread.
! @variant unmended
! @arch gfx90a
! @opt 2
! @run --seed 1
! @exit 1
! @stderr it ran more than once
program spmd_statements
  implicit none
  integer :: i, calls(1), values(1000)
  calls = 0
  !$omp target map(calls, values)
  calls(1) = calls(1) + 1
  !$omp parallel do
  do i = 1, 1000
    values(i) = i
  end do
  !$omp end target
  if (calls(1) /= 1) error stop 'it ran more than once'
end program
