! A statement before a `parallel do` runs once, and its threads share a firstprivate counter.
! @variant mended
! @variant unmended
! @llvm 22
! @flags --disable-pass=flang-spmd-statements
! @arch gfx90a
! @opt 2
! @run --seed 1
! @no-check it reports the race instead
! @exit 1
! @stderr it ran more than once
! @variant unmended-23
! @llvm 23
! @flags --disable-pass=flang-spmd-statements
! @arch gfx90a
! @opt 2
! @run --seed 1
! @no-check it reports the race instead
! @exit 1
! @stderr each thread had its own counter
program spmd_statements
  use omp_lib
  implicit none
  integer :: i, calls(1), values(1000), used, place, starts(3), total
  calls = 0
  !$omp target map(calls, values)
  calls(1) = calls(1) + 1
  !$omp parallel do
  do i = 1, 1000
    values(i) = i
  end do
  !$omp end target
  if (calls(1) /= 1) error stop 'it ran more than once'

  starts = 0
  total = 0
  !$omp target teams num_teams(3) map(starts, total) reduction(+: total)
  starts(omp_get_team_num() + 1) = starts(omp_get_team_num() + 1) + 1
  !$omp distribute parallel do reduction(+: total)
  do i = 1, 1000
    total = total + i
  end do
  !$omp end target teams
  if (any(starts /= 1) .or. total /= 500500) error stop 'wrong in teams'

  used = 0
  values = 0
  !$omp target parallel do private(place) map(values)
  do i = 1, 1000
    !$omp atomic capture
    used = used + 1
    place = used
    !$omp end atomic
    values(place) = 1
  end do
  if (any(values /= 1) .or. used /= 0) error stop 'each thread had its own counter'
end program
