! A reduction over an array goes wrong.
! @variant unmended
! @arch gfx90a
! @opt 2
! @exit nonzero
program array_reduction
  implicit none
  integer :: bins(4), i
  bins = 0
  !$omp target teams distribute parallel do reduction(+: bins)
  do i = 1, 600
    bins(1 + mod(i, 4)) = bins(1 + mod(i, 4)) + 1
  end do
  if (any(bins /= 150)) error stop 'wrong sums'
end program
