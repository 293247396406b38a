! A `distribute` that runs several times, and one beside it, add to a variable of `teams`.
! @variant mended
! @variant unmended
! @flags --disable-pass=flang-teams-reduction
! @arch gfx90a
! @opt 2
! @exit nonzero
program teams_reduction
  implicit none
  integer :: i, round, total, values(40)
  total = 0
  !$omp target teams num_teams(4) reduction(+: total) private(round) map(values)
  !$omp distribute
  do i = 1, 40
    values(i) = i
  end do
  do round = 1, 3
    !$omp distribute parallel do reduction(+: total)
    do i = 1, 400
      total = total + i
    end do
  end do
  !$omp end target teams
  if (total /= 3 * 80200) error stop 'wrong sum'
end program
