! A region reaches all components of an object, whichever of them were mapped before.
! @variant mended
! @variant shared
! @flags -fopenmp-force-usm
! @env HSA_XNACK=1
! @arch gfx90a gfx942
! @variant unmended
! @flags --disable-pass=flang-whole-objects
! @arch gfx90a
! @opt 2
! @exit 1
program whole_objects
  implicit none
  type :: field
    integer :: first, last
    integer, allocatable :: values(:), unused(:)
    integer :: total
  end type
  type(field) :: f
  integer :: i
  allocate(f%values(300), f%unused(2))
  f%first = 2
  f%last = 299
  f%values = 0
  f%unused = 7
  !$omp target teams distribute parallel do
  do i = f%first, f%last
    f%values(i) = i + f%last
  end do
  !$omp target
  f%total = sum(f%values)
  !$omp end target
  if (f%total /= 298 * 299 + 44849 .or. f%values(10) /= 309 .or. any(f%unused /= 7)) error stop 'not whole'

  !$omp target enter data map(to: f%last, f%values)
  !$omp target teams distribute parallel do
  do i = 1, 300
    f%values(i) = f%last - i
  end do
  !$omp target exit data map(from: f%last, f%values)
  if (f%values(9) /= 290) error stop 'a part that is present is missed'

  !$omp target map(f%values, f%first)
  f%values(1) = f%first
  !$omp end target
  if (f%values(1) /= 2) error stop 'an explicit map is missed'

  !$omp target map(f%values)
  f%values(1) = f%last
  !$omp end target
  if (f%values(1) /= 299) error stop 'a component beside the mapped one is missed'
end program
