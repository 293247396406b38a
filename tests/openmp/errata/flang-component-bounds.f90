! A component whose bounds do not start at 1 is mapped whole, and in part.
! @variant mended
! @variant unmended
! @flags --disable-pass=flang-component-bounds
! @arch gfx90a
! @opt 2
! @exit nonzero
program component_bounds
  implicit none
  type state
    integer :: before
    integer :: cells(-2:2, 0:5)
  end type
  type(state) :: held
  held%cells = 0
  !$omp target map(held%cells(:0, 5))
  held%cells(:0, 5) = 1
  !$omp end target
  !$omp target map(held%cells)
  held%cells = 2 * held%cells
  !$omp end target
  if (any(held%cells(:0, 5) /= 2) .or. sum(held%cells) /= 6) error stop 'wrong cells'
end program
