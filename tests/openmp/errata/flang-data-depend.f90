! Each copy waits for the slow task before it, and the task after it sees the copy.
! @variant mended
! @variant unmended
! @flags --disable-pass=flang-data-depend
! @arch gfx90a
! @opt 2
! @link-error Unhandled clause depend
program data_depend
  implicit none
  integer :: i, token, seen, values(100)
  integer, allocatable :: other(:)
  values = 0
  allocate(other(8), source=0)
  !$omp parallel num_threads(2)
  !$omp single
  !$omp task depend(out: values)
  call slowly_set(values, 1)
  !$omp end task
  !$omp target enter data map(to: values) depend(inout: values) nowait
  !$omp target teams distribute parallel do depend(inout: values) nowait
  do i = 1, 100
    values(i) = values(i) + 10
  end do
  !$omp target update from(values(1:50)) depend(inout: values) depend(out: token) nowait
  !$omp task depend(in: token) depend(out: other(2))
  seen = sum(values)
  call slowly_set(values, 2)
  !$omp end task
  !$omp target update to(values(1:10)) depend(in: other(2))
  !$omp target depend(out: other) nowait
  values(100) = 0
  !$omp end target
  !$omp target exit data map(from: values) depend(in: other) nowait
  !$omp end single
  !$omp end parallel
  if (seen /= 50 * 11 + 50) error stop 'wrong after the first update'
  if (any(values(1:10) /= 2) .or. any(values(11:99) /= 11) .or. values(100) /= 0) error stop 'wrong at the end'
contains
  subroutine slowly_set(array, value)
    use omp_lib
    integer :: array(:), value
    real(8) :: start
    start = omp_get_wtime()
    do while (omp_get_wtime() < start + 0.1)
    end do
    array = value
  end subroutine
end program
