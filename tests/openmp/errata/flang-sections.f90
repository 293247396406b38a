! `sections`, with private copies, reductions and a barrier at the end.
! @variant mended
! @variant unmended
! @flags --disable-pass=flang-sections
! @arch gfx90a
! @opt 2
! @link-error error
program three_sections
  implicit none
  integer :: values(4), total, bins(2), last, i
  total = 1
  bins = 1
  !$omp target map(values, total, bins, last)
  !$omp parallel
  !$omp sections reduction(+: total, bins) lastprivate(last)
  !$omp section
  values(1) = 1
  total = total + 10
  last = 1
  !$omp section
  values(2) = 2
  do i = 1, 2
    bins(i) = bins(i) + i
  end do
  !$omp section
  values(3) = 3
  total = total + 100
  last = 3
  !$omp end sections
  !$omp single
  values(4) = sum(values(1:3)) + total + sum(bins)
  !$omp end single
  !$omp end parallel
  !$omp end target
  if (any(values /= [1, 2, 3, 122]) .or. last /= 3) error stop 'wrong values'
end program
