! With two regions in the image, the link's optimiser meets a guided loop again once the runtime is inlined.
program guided_beside_region
  implicit none
  integer :: counts(10, 12), one, i, j, totals(3)
  one = 1 + command_argument_count()
  counts = 0
  totals = 0
  !$omp target parallel map(totals)
  !$omp do reduction(+: totals)
  do i = 1, 100 * one
    totals = totals + i
  end do
  !$omp single
  totals(1) = -totals(1)
  !$omp end single
  !$omp end target parallel
  !$omp target parallel do simd if(parallel: mod(one, 3) == 1) schedule(guided) collapse(2)
  do j = 1, 12 * one
    do i = 1, 10 * one, one
      counts(i, j) = counts(i, j) + 1
    end do
  end do
  if (sum(totals) /= 5050 .or. any(counts /= 1)) error stop 'an iteration is lost or repeated'
end program
