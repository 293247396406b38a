! workloads/saxpy.c in Fortran.
program saxpy
  implicit none
  integer, parameter :: most = 2**20
  real, save :: x(most), y(most)
  real :: a
  integer :: n, i
  n = most - 1 - command_argument_count()
  a = 2 + command_argument_count()
  do i = 1, n
    x(i) = mod(i, 97)
    y(i) = mod(i, 13)
  end do

  !$omp target teams distribute parallel do map(to: x) map(y)
  do i = 1, n
    y(i) = y(i) + a * x(i)
  end do

  do i = 1, n
    if (y(i) /= mod(i, 13) + a * mod(i, 97)) error stop 'wrong element'
  end do
  print '(a)', 'ok'
end program
