! Each kind of `schedule`, `dist_schedule` and `ordered`, with chunks known at run time too.
! @variant mended
! @variant unmended
! @flags --disable-pass=flang-schedule
! @arch gfx90a
! @opt 2
! @exit 1
! @stderr another schedule
program schedules
  use omp_lib
  implicit none
  integer :: i, owner(8), team(24), thread(24), list(150), used, hits(300), chunk
  integer(8) :: j
  chunk = 3 + command_argument_count()
  !$omp target parallel do schedule(static, 4) num_threads(2) map(owner)
  do i = 1, 8
    owner(i) = omp_get_thread_num()
  end do
  if (any(owner /= [0, 0, 0, 0, 1, 1, 1, 1])) error stop 'another schedule'

  !$omp target teams distribute parallel do num_teams(2) num_threads(2) map(team, thread) &
  !$omp dist_schedule(static, 2 * chunk) schedule(static, chunk)
  do j = 24, 1, -1
    team(25 - j) = omp_get_team_num()
    thread(25 - j) = omp_get_thread_num()
  end do
  if (any(team /= [(mod(i / 6, 2), i = 0, 23)])) error stop 'other teams'
  if (any(thread /= [(mod(i / 3, 2), i = 0, 23)])) error stop 'other threads'

  !$omp target teams distribute num_teams(3) dist_schedule(static) map(team)
  do i = 1, 24
    team(i) = omp_get_team_num()
  end do
  if (any(team /= [(i / 8, i = 0, 23)])) error stop 'other blocks'

  used = 0
  !$omp target parallel do ordered schedule(dynamic, chunk) map(list, used)
  do i = 1, 150
    !$omp ordered
    used = used + 1
    list(used) = i
    !$omp end ordered
  end do
  if (any(list /= [(i, i = 1, 150)])) error stop 'out of order'

  hits = 0
  !$omp target parallel map(hits)
  !$omp do schedule(guided)
  do i = 1, 300
    hits(i) = hits(i) + 1
  end do
  !$omp do schedule(runtime)
  do i = 1, 300
    hits(i) = hits(i) + 1
  end do
  !$omp do schedule(static)
  do i = 1, 300
    hits(i) = hits(i) + 1
  end do
  !$omp do schedule(dynamic)
  do i = 1, chunk - 3
    hits(i) = 0
  end do
  !$omp end target parallel
  !$omp target teams distribute parallel do dist_schedule(static, 70) schedule(dynamic, 4) map(hits)
  do i = 1, 300
    hits(i) = hits(i) + 1
  end do
  if (any(hits /= 4)) error stop 'not once each'
end program
