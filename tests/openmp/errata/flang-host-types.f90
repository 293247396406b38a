! A mapped array of derived type can be copied on the device, with its bounds.
! @variant mended
! @variant unmended
! @flags --disable-pass=flang-host-types
! @arch gfx90a
! @opt 0
! @exit 1
program host_types
  implicit none
  type :: cell
    integer :: id
    real(8) :: weights(3)
  end type
  type(cell), allocatable :: first(:), second(:)
  integer :: i, seen(40)
  allocate(first(0:2), source=cell(5, 1))
  allocate(second(0:2), source=cell(0, 0))
  !$omp target parallel map(from: seen)
  !$omp do firstprivate(first)
  do i = 1, 40
    seen(i) = first(2)%id + lbound(first, 1)
  end do
  !$omp end target parallel
  !$omp target
  second = first
  !$omp end target
  if (any(seen /= 5) .or. any(second%id /= 5)) error stop 'a wrong copy'
end program
