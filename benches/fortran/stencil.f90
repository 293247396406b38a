! workloads/stencil.c in Fortran.
program stencil
  implicit none
  integer, parameter :: side = 512
  real(8), save :: old(side, side), new(side, side)
  integer(8) :: edge, r, c
  edge = side - 1 - command_argument_count()
  do c = 1, side
    do r = 1, side
      old(r, c) = mod(c * 7 + r * r, 31_8)
    end do
  end do

  !$omp target teams distribute parallel do collapse(2) map(to: old) map(new)
  do c = 2, edge
    do r = 2, edge
      new(r, c) = old(r, c - 1) + old(r, c + 1) + old(r - 1, c) + old(r + 1, c)
    end do
  end do

  do c = 2, edge
    do r = 2, edge
      if (new(r, c) /= old(r, c - 1) + old(r, c + 1) + old(r - 1, c) + old(r + 1, c)) error stop 'wrong element'
    end do
  end do
  print '(a)', 'ok'
end program
