! Regions and procedures reach the variables that the device has only a pointer to.
! @flags -cpp
! @variant linked
! @variant shared
! @flags -DSHARED -fopenmp-force-usm
! @env HSA_XNACK=1
! @arch gfx90a gfx942
! @variant allocatable
! @flags -DLINK_ALL
! @link-error flang cannot map `counts`
! @variant unmended
! @flags --disable-pass=flang-shared-globals
! @arch gfx90a
! @opt 2
! @exit 1
module globals
  implicit none
  real(8) :: values(100), step
  integer, allocatable :: counts(:)
#ifdef SHARED
  !$omp declare target(values, step, counts)
#elif defined(LINK_ALL)
  !$omp declare target link(values, step, counts)
#else
  !$omp declare target link(values, step)
  !$omp declare target(counts)
#endif
contains
  subroutine advance(i)
    !$omp declare target
    integer, intent(in) :: i
    values(i) = values(i) + step
    counts(i) = i
  end subroutine
end module

program shared_globals
  use globals
  implicit none
  integer :: i
  values = 1
  step = 3
  allocate(counts(100), source=0)
#ifdef SHARED
  !$omp target teams distribute parallel do
#else
  !$omp target teams distribute parallel do map(values, step, counts)
#endif
  do i = 1, 100
    values(i) = 2 * values(i)
    call advance(i)
  end do
  if (any(values /= 5) .or. sum(counts) /= 5050) error stop 'a variable is missed'
end program
