! Array assignment: overlapping, strided, padded and reallocating, and copies of arguments.
! @opt 0
module arrays
  implicit none
  type point
    integer :: id
    real :: at(3)
  end type
contains
  subroutine double(values)
    !$omp declare target
    integer, intent(inout) :: values(3)
    values = 2 * values
  end subroutine

  subroutine double_any(values)
    !$omp declare target
    integer, intent(inout) :: values(:)
    call double(values)
  end subroutine
end module

program assignment
  use arrays
  implicit none
  integer :: i, shifted(6), grid(3, 4), grown(5), bounds(2), strided(6)
  integer, allocatable :: mapped(:), reversed(:)
  character(len=4) :: padded(2)
  character(len=3) :: long(2)
  character(len=2) :: cut(2)
  type(point) :: points(3)

  shifted = [(i, i = 1, 6)]
  strided = shifted
  mapped = shifted
  reversed = shifted
  grid = 0
  long = ['abc', 'def']
  points = [(point(i, [1, 2, 3] * i), i = 1, 3)]
  !$omp target
  shifted(2:) = shifted(:5)
  reversed = reversed(6:1:-1)
  mapped = 7
  grid(1:3:2, 2:4) = grid(2:3, 1:3) + 1
  points = points(3:1:-1)
  cut = long
  padded = cut
  call double_any(strided(1:6:2))
  block
    integer, allocatable :: local(:)
    local = shifted(:2)
    local = shifted(2:)
    grown = local
    local = local(2:3)
    bounds(1) = lbound(local, 1)
    bounds(2) = ubound(local, 1)
    deallocate (local)
  end block
  !$omp end target

  if (any(shifted /= [1, 1, 2, 3, 4, 5])) error stop 'shifted'
  if (any(reversed /= [6, 5, 4, 3, 2, 1]) .or. any(mapped /= 7)) error stop 'allocatable'
  if (any(reshape(grid, [12]) /= [0, 0, 0, 1, 0, 1, 1, 0, 1, 1, 0, 1])) error stop 'grid'
  if (any(points%id /= [3, 2, 1]) .or. any(points(1)%at /= [3, 6, 9])) error stop 'points'
  if (padded(1) // padded(2) // '|' /= 'ab  de  |') error stop 'characters'
  if (any(strided /= [2, 2, 6, 4, 10, 6])) error stop 'argument'
  if (any(grown /= [1, 2, 3, 4, 5]) .or. any(bounds /= [1, 2])) error stop 'reallocation'
end program
