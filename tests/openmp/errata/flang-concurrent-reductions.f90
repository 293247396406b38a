! Each `reduce` has its own operator, over scalars and over arrays of run-time size.
! @flags -cpp -fdo-concurrent-to-openmp=device
! @variant mended
! @flags -DWITH_REDUCTION
! @variant unmended
! @flags --disable-pass=flang-concurrent-reductions
! @arch gfx90a
! @opt 2
! @exit 1
! @stderr another operator
program concurrent_reductions
  implicit none
  integer :: i, least, most, bits, total
  least = 1000
  most = 0
  bits = 0
  total = 0
  do concurrent (i = 5:300) reduce(min: least) reduce(max: most) reduce(ior: bits) reduce(+: total)
    least = min(least, i)
    most = max(most, i)
    bits = ior(bits, i)
    total = total + 1
  end do
  if (least /= 5 .or. most /= 300 .or. bits /= 511) error stop 'another operator'
#ifdef WITH_REDUCTION
  !$omp target teams distribute parallel do reduction(+: total)
  do i = 1, 4
    total = total + 1
  end do
  if (total /= 300) error stop 'a wrong sum'
#endif
  call by_remainder(3 + command_argument_count())
contains
  subroutine by_remainder(n)
    integer :: n, largest(0:n - 1)
    largest = 0
    do concurrent (i = 1:300) reduce(max: largest)
      largest(mod(i, n)) = max(largest(mod(i, n)), i)
    end do
    if (any(largest /= [300, 298, 299])) error stop 'a wrong array'
  end subroutine
end program
