! flang's loops, in which the runtime calls the body: over threads, over teams and over both.
program loops
  use omp_lib
  implicit none
  integer, parameter :: n = 1000
  integer :: i, k, owner(n), visits(n), total, sums(4), row(100)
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

  ! The variables of a sequential part, which flang leaves on one thread's stack.
  !$omp target teams distribute private(total, row) map(from:sums)
  do k = 1, 4
    total = 0
    !$omp parallel do reduction(+:total)
    do i = 1, 100
      row(i) = k
      total = total + i
    end do
    sums(k) = total + row(100)
  end do
  if (any(sums /= [5051, 5052, 5053, 5054])) stop 4

  !$omp target map(from:k)
  total = 0
  do while (total < 20000)
    !$omp parallel do reduction(+:total)
    do i = 1, 100
      total = total + i
    end do
  end do
  k = total
  !$omp end target
  if (k /= 20200) stop 5
end program
