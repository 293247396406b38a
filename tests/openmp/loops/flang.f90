! flang's loops, in which the runtime calls the body: over threads, over teams and over both.
! At -O0 flang leaves a dynamic alloca in the reduction, which llc 22 gets wrong.
! @opt 2 3
program loops
  use omp_lib
  implicit none
  integer, parameter :: n = 1000
  integer :: i, owner(n), visits(n), total
  integer(8) :: j, wide

  visits = 0
  !$omp target parallel do num_threads(70) proc_bind(close) map(owner, visits)
  do i = 1, n
    owner(i) = omp_get_thread_num()
    visits(i) = visits(i) + 1
  end do
  if (any(owner /= [(mod(i - 1, 70), i = 1, n)])) stop 1

  total = 5
  !$omp target teams distribute num_teams(7) reduction(+:total) map(owner, visits, total)
  do i = 1, n
    owner(i) = omp_get_team_num()
    visits(i) = visits(i) + 1
    total = total + i
  end do
  if (any(owner /= [(mod(i - 1, 7), i = 1, n)]) .or. total /= 500505) stop 2

  wide = 0
  !$omp target teams distribute parallel do num_teams(3) thread_limit(100) reduction(+:wide) map(visits, wide)
  do j = 1, n
    visits(j) = visits(j) + 1
    wide = wide + j * 4294967296_8
  end do
  if (any(visits /= 3) .or. wide /= 500500 * 4294967296_8) stop 3
end program
