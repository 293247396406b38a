! Two levels of parallelism: a team for each column of a table, and the team's threads for its rows.
!
!   gcnrt fc -O2 columns.f90 -o columns && gcnrt run ./columns
!
! Each column is scaled to a length of 1. Its length is a variable of the team, which all its threads share.
program columns
  implicit none
  integer, parameter :: rows = 1000, count = 40
  real(8) :: table(rows, count), squares, length
  integer :: i, j

  do j = 1, count
    table(:, j) = [(sin(real(i * j, 8)), i = 1, rows)]
  end do

  !$omp target teams distribute map(table) private(squares, length)
  do j = 1, count
    squares = 0
    !$omp parallel do reduction(+: squares)
    do i = 1, rows
      squares = squares + table(i, j)**2
    end do

    length = sqrt(squares)
    if (j == 1) print '(a, f7.4)', 'The first column had a length of ', length

    !$omp parallel do
    do i = 1, rows
      table(i, j) = table(i, j) / length
    end do
  end do

  if (any(abs(norm2(table, dim=1) - 1) > 1d-12)) error stop 'a column has the wrong length'
  print '(a, i0, a)', 'All ', count, ' now have a length of 1.'
end program columns
