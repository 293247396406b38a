! `single` gives a scalar and an array to the team, and `workshare` a temporary.
! @variant mended
! @variant unmended
! @flags --disable-pass=flang-copyprivate
! @arch gfx90a
! @opt 2
! @exit 1
! @stderr not copied
program copyprivate
  use omp_lib
  implicit none
  integer :: seen(0:99), scalar, array(3), first(200), second(200), total
  seen = 0
  !$omp target parallel num_threads(100) private(scalar, array) map(seen)
  !$omp single
  scalar = 5
  array = 2
  !$omp end single copyprivate(scalar, array)
  seen(omp_get_thread_num()) = scalar + array(2)
  !$omp end target parallel
  if (any(seen(:31) /= 7)) error stop 'not copied'

  first = 1
  !$omp target map(first, second, total)
  !$omp parallel workshare
  second = first + 1
  first = second * 2
  total = sum(first)
  !$omp end parallel workshare
  !$omp end target
  if (total /= 800) error stop 'wrong sum'
end program
