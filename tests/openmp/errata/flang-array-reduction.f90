! Reductions over arrays of several ranks, types and kinds of shape, at each level.
! @flags -cpp
! @variant mended
! @variant unmended
! @flags --disable-pass=flang-array-reduction -DFIXED_ONLY
! @arch gfx90a
! @opt 2
! @exit nonzero
program array_reduction
  implicit none
  integer :: bins(4), i, k, count, rows(3), sums(2)
  real(8) :: most(-1:1, 2)
  complex :: turns(2)
  logical(1) :: seen(3)
  real, allocatable :: wide(:, :), single
  bins = 0
  !$omp target teams distribute parallel do reduction(+: bins)
  do i = 1, 600
    bins(1 + mod(i, 4)) = bins(1 + mod(i, 4)) + 1
  end do
  if (any(bins /= 150)) error stop 'wrong sums'

  most = 0
  turns = 1
  seen = .false.
  count = 0
  !$omp target parallel do num_threads(77) reduction(max: most) reduction(+: turns, count) reduction(.or.: seen)
  do i = 1, 200
    most(mod(i, 3) - 1, 2) = max(most(mod(i, 3) - 1, 2), real(i, 8))
    turns(2) = turns(2) + (0, 1)
    if (i == 150) seen(2) = .true.
    count = count + 1
  end do
  if (any(most(:, 1) /= 0) .or. any(most(:, 2) /= [198, 199, 200])) error stop 'wrong maxima'
  if (any(turns /= [(1, 0), (1, 200)]) .or. count /= 200) error stop 'wrong complex sums'
  if (any(seen .neqv. [.false., .true., .false.])) error stop 'wrong flags'

  sums = 0
  !$omp target teams distribute private(rows) reduction(+: sums)
  do k = 1, 3
    rows = k
    !$omp parallel reduction(+: rows)
    !$omp do
    do i = 1, 100
      rows(2) = rows(2) + 1
    end do
    !$omp end parallel
    sums = sums + rows(1:2)
  end do
  if (any(sums /= [6, 306])) error stop 'wrong sums of two levels'
#ifndef FIXED_ONLY
  allocate (wide(0:2, 3), single)
  wide = 1
  single = 1
  !$omp target teams distribute parallel do reduction(+: wide, single)
  do i = 1, 300
    wide(mod(i, 3), 3) = wide(mod(i, 3), 3) + 1
    single = single + 2
  end do
  if (any(wide(:, :2) /= 1) .or. any(wide(:, 3) /= 101) .or. single /= 601) error stop 'wrong allocatables'
  call add_to(bins(2:3), bins, 4)
  if (any(bins /= [150, 250, 150, 350])) error stop 'wrong arguments'
contains
  subroutine add_to(assumed, explicit, n)
    integer :: n, assumed(:), explicit(n), i
    !$omp target teams distribute parallel do reduction(+: assumed)
    do i = 1, 100
      assumed(1) = assumed(1) + 1
    end do
    !$omp target parallel do reduction(+: explicit)
    do i = 1, 200
      explicit(n) = explicit(n) + 1
    end do
  end subroutine
#endif
end program
