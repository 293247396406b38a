! One column of arrays whose shape is not fixed is mapped.
! @variant mended
! @variant unmended
! @flags --disable-pass=flang-section-offsets
! @arch gfx90a
! @opt 2
! @exit nonzero
program section_offsets
  implicit none
  type holder
    integer, allocatable :: cells(:, :, :)
  end type
  integer, allocatable :: grid(:, :, :)
  type(holder) :: held
  character(5) :: names(3, 2) = 'none'
  allocate (grid(4, 0:3, 4), held%cells(4, 4, 4), source=0)
  !$omp target map(grid(2:3, 1, 2))
  grid(2:3, 1, 2) = 1
  !$omp end target
  if (any(grid(2:3, 1, 2) /= 1) .or. sum(grid) /= 2) error stop 'wrong allocatable'

  !$omp target data map(to: held%cells)
  !$omp target
  held%cells(:, 2, 3) = 1
  !$omp end target
  !$omp target update from(held%cells(:, 2, 3))
  !$omp end target data
  if (any(held%cells(:, 2, 3) /= 1) .or. sum(held%cells) /= 4) error stop 'wrong component'

  !$omp target map(names(2:3, 2))
  names(3, 2) = 'last'
  !$omp end target
  if (names(3, 2) /= 'last' .or. count(names == 'none') /= 5) error stop 'wrong strings'

  grid = 0
  call fill(grid, 4, held%cells)
  if (any(grid(:, 2, 2) /= 5) .or. sum(grid) /= 20) error stop 'wrong explicit shape'
  if (any(held%cells(:, 4, 4) /= 2) .or. sum(held%cells) /= 12) error stop 'wrong optional argument'
contains
  subroutine fill(explicit, n, maybe)
    integer :: n, explicit(n, n, n)
    integer, optional :: maybe(:, :, :)
    !$omp target map(from: explicit(:, 3, 2), maybe(:, 4, 4))
    explicit(:, 3, 2) = 5
    maybe(:, 4, 4) = 2
    !$omp end target
  end subroutine
end program
