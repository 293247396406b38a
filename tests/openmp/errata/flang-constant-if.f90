! An empty task that is not deferred waits for a kernel.
! @variant mended
! @variant unmended
! @flags --disable-pass=flang-constant-if
! @arch gfx90a
! @opt 2
! @exit 1
! @stderr the thread did not wait
program constant_if
  use omp_lib
  implicit none
  integer :: value(1), seen
  real(8) :: start
  value = 0
  !$omp parallel num_threads(2)
  !$omp single
  !$omp task depend(out: value)
  start = omp_get_wtime()
  do while (omp_get_wtime() < start + 0.5)
  end do
  !$omp target map(value)
  value = 7
  !$omp end target
  !$omp end task
  !$omp task if(.false.) depend(in: value)
  !$omp end task
  seen = value(1)
  !$omp end single
  !$omp end parallel
  if (seen /= 7) error stop 'the thread did not wait'
end program
