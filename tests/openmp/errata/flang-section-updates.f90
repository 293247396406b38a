! `target update` of rows, faces and blocks copies those elements and no others.
! @no-check it reads stale copies on purpose
! @flags -fopenmp-version=52
! @variant mended
! @variant unmended
! @flags --disable-pass=flang-section-updates
! @arch gfx90a
! @opt 2
! @exit 1
! @stderr wrong elements
program section_updates
  implicit none
  type holder
    integer, allocatable :: cells(:, :)
  end type
  integer :: fixed(5, 6), i, none
  integer, allocatable :: grid(:, :, :), expected(:, :, :)
  type(holder) :: held
  none = command_argument_count()
  fixed = 1
  allocate (grid(0:3, 5, -1:2), expected(0:3, 5, -1:2), held%cells(3, 4), source=1)
  !$omp target data map(to: fixed, grid, held%cells)
  fixed = 0
  grid = 0
  held%cells = 0
  !$omp target update from(fixed(1, :), fixed(3:4, 2:5), held%cells(2, 2:4))
  !$omp target update from(grid(:, 2:3, 0:1), grid(3, :, :), grid(:, :, 2))
  if (any(fixed(1, :) /= 1) .or. any(fixed(3:4, 2:5) /= 1) .or. sum(fixed) /= 14) error stop 'wrong elements'
  !$omp target update from(grid(1:2, 1:none, :), grid(1:none, :, :))
  if (any(held%cells(2, 2:4) /= 1) .or. sum(held%cells) /= 3) error stop 'wrong component'
  expected = 0
  expected(:, 2:3, 0:1) = 1
  expected(3, :, :) = 1
  expected(:, :, 2) = 1
  if (any(grid /= expected)) error stop 'wrong faces'

  fixed = 9
  !$omp target update to(fixed(5, :))
  !$omp target map(from: i)
  i = sum(fixed)
  !$omp end target
  !$omp end target data
  if (i /= 24 + 6 * 9) error stop 'wrong on the device'
end program
