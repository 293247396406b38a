! Tasks and `cancel` work, and `taskloop` and `linear` are refused.
! @flags -cpp
! @variant mended
! @variant taskloop
! @flags -DTASKLOOP
! @arch gfx90a
! @opt 2
! @link-error flang-tasks.f90:53: flang cannot compile `taskloop`
! @variant linear
! @flags -DLINEAR
! @arch gfx90a
! @opt 2
! @link-error flang-tasks.f90:55: flang cannot compile `linear`
! @variant implicit
! @flags -DIMPLICIT
! @arch gfx90a
! @opt 2
! @link-error flang-tasks.f90:32: flang gives this task a copy of the mapped variable `values`
! @variant unmended
! @flags --disable-pass=flang-tasks
! @arch gfx90a
! @opt 2
! @link-error OpenMPIRBuilder::finalize
program tasks
  implicit none
  integer :: values(10), pair(2), total, i
  !$omp target parallel private(pair) map(values, total)
  !$omp single
  pair = 1
  do i = 1, 10
#ifdef IMPLICIT
    !$omp task firstprivate(i, pair)
#else
    !$omp task firstprivate(i, pair) shared(values)
#endif
    pair(2) = pair(2) + i
    values(i) = sum(pair)
    !$omp end task
  end do
  !$omp taskwait
  total = sum(values)
  !$omp end single
  !$omp do
  do i = 1, 10
    values(i) = 0
    !$omp cancel do if (i > 10)
  end do
  !$omp end target parallel
  if (total /= 75 .or. any(values /= 0)) error stop 'wrong values'

  !$omp target map(values)
#if defined TASKLOOP
  !$omp taskloop
#elif defined LINEAR
  !$omp parallel do linear(total)
#endif
  do i = 1, 10
    values(i) = total
  end do
  !$omp end target
end program
