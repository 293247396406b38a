! workloads/row_sums.c in Fortran, where a row of C's is a column.
program row_sums
  implicit none
  integer, parameter :: rows = 512, columns = 700
  real(8), save :: matrix(columns, rows), sums(rows)
  real(8) :: total
  integer :: r, c
  do r = 1, rows
    do c = 1, columns
      matrix(c, r) = mod(r + 3 * c, 11)
    end do
  end do

  !$omp target teams distribute private(total) map(to: matrix) map(from: sums)
  do r = 1, rows
    total = 0
    !$omp parallel do reduction(+: total)
    do c = 1, columns
      total = total + matrix(c, r)
    end do
    sums(r) = total
  end do

  if (any(sums /= sum(matrix, dim=1))) error stop 'wrong sums'
  print '(a)', 'ok'
end program
