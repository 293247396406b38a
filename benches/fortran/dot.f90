! workloads/dot.c in Fortran.
program dot
  implicit none
  integer, parameter :: most = 2**20
  real(8), save :: x(most), y(most)
  real(8) :: total
  integer :: n, i
  n = most - 1 - command_argument_count()
  do i = 1, n
    x(i) = mod(i, 17)
    y(i) = mod(i, 5)
  end do

  total = 0
  !$omp target teams distribute parallel do reduction(+: total) map(to: x, y)
  do i = 1, n
    total = total + x(i) * y(i)
  end do

  if (total /= dot_product(x(:n), y(:n))) error stop 'wrong sum'
  print '(a)', 'ok'
end program
