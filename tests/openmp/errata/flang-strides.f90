! A section with a stride is refused, with both its bounds or without.
! @flags -cpp -fopenmp-version=52
! @arch gfx90a
! @opt 2
! @variant open
! @flags -DOPEN
! @link-error flang-strides.f90:24: flang drops the stride
! @variant hidden
! @flags -DSECTION=2:8:2
! @link-error flang would go on after the error above
! @variant none
! @flags -DSECTION=2:2:1
! @no-check it has no kernel
! @variant unmended
! @flags -DOPEN --disable-pass=flang-strides
! @exit 1
! @stderr too much was copied
program strides
  implicit none
  integer :: values(8)
  values = 1
  !$omp target enter data map(to: values)
#ifdef OPEN
  !$omp target update if (clear()) &
  ! The section is on a line of its own.
  !$OMP & FROM(values(2 :: 2))
#else
  !$omp target update if (clear()) from(values(SECTION))
#endif
  if (values(2) /= 1 .or. values(3) /= 0) error stop 'too much was copied'
contains
  logical function clear()
    values = 0
    clear = .true.
  end function
end program
