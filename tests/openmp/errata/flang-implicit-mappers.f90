! Derived types are mapped with all that they hold, whether by one clause or part by part.
! @variant mended
! With flang 23, this one does not end within a minute.
! @variant unmended
! @llvm 22
! @flags --disable-pass=flang-implicit-mappers
! @arch gfx90a
! @opt 2
! @exit nonzero
program implicit_mappers
  implicit none
  type :: cell
    integer :: id
    real(8) :: weights(3)
  end type
  type :: field
    integer, allocatable :: values(:)
  end type
  type :: grid
    integer :: factor = 3
    type(field) :: result
    type(field), allocatable :: inputs(:)
  end type
  type :: view
    integer, pointer :: values(:)
  end type
  type :: gallery
    type(view), allocatable :: views(:)
  end type
  type(cell), allocatable :: cells(:)
  type(grid) :: g
  type(gallery) :: shown
  integer :: i

  allocate(g%inputs(2), g%result%values(10), shown%views(2))
  do i = 1, 2
    allocate(g%inputs(i)%values(10), shown%views(i)%values(10), source=i)
  end do
  !$omp target teams distribute parallel do map(tofrom: g)
  do i = 1, 10
    g%result%values(i) = g%inputs(2)%values(i) * g%factor
  end do
  if (any(g%result%values /= 6)) error stop 'a nested component is missed'

  !$omp target enter data map(to: shown)
  !$omp target enter data map(to: shown%views)
  do i = 1, 2
    !$omp target enter data map(to: shown%views(i)%values)
  end do
  !$omp target teams distribute parallel do
  do i = 1, 2
    shown%views(i)%values(:) = 5
  end do
  do i = 1, 2
    !$omp target exit data map(from: shown%views(i)%values)
    if (any(shown%views(i)%values /= 5)) error stop 'a pointer''s target is not copied back'
  end do

  ! More components than libomptarget can number.
  allocate(cells(100000), source=cell(1, 2))
  !$omp target teams distribute parallel do
  do i = 1, size(cells)
    cells(i)%id = i
  end do
  if (any(cells%id /= [(i, i = 1, size(cells))])) error stop 'an element is missed'
end program
