! `teams` has a statement before its `distribute`.
! @variant mended
! @variant unmended
! @flags --disable-pass=flang-trip-count
! @arch gfx90a
! @opt 2
! @link-error calculateCanonicalLoopTripCount
program trip_count
  implicit none
  integer :: i, last, values(40)
  values = 0
  !$omp target teams private(last) map(values)
  last = 30
  !$omp distribute
  do i = 1, last
    values(i) = i
  end do
  !$omp end target teams
  if (sum(values) /= 465) error stop 'wrong values'
end program
