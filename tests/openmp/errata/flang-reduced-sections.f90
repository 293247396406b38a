! A reduction over a section or an element leaves the other elements alone.
! @variant mended
! @variant unmended
! @flags --disable-pass=flang-reduced-sections
! @arch gfx90a
! @opt 2
! @simulator-only the other elements are fresh memory, which may happen to be right
! @exit 1
program reduced_sections
  implicit none
  integer :: counts(5), i
  integer, allocatable :: grid(:, :)
  counts = 1
  !$omp target teams distribute parallel do reduction(+: counts(2:4))
  do i = 1, 300
    counts(2 + mod(i, 3)) = counts(2 + mod(i, 3)) + 1
  end do
  !$omp target teams distribute parallel do reduction(max: counts(5))
  do i = 1, 300
    counts(5) = max(counts(5), i)
  end do
  if (any(counts /= [1, 101, 101, 101, 300])) error stop 'a wrong section'

  allocate(grid(2, 0:2), source=1)
  !$omp target teams distribute parallel do reduction(+: grid(:, 1))
  do i = 1, 300
    grid(:, 1) = grid(:, 1) + [1, 2]
  end do
  if (any(pack(grid, .true.) /= [1, 1, 301, 601, 1, 1])) error stop 'a wrong column'
end program
