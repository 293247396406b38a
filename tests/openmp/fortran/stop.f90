! STOP ends the program with its code, after what was written. A fault in a routine names its place.
! @opt 0
! @stdout before
! @variant plain
! @args 0
! @stderr Fortran STOP
! @variant code
! @args 1
! @exit 3
! @stderr Fortran STOP: code 3
! @variant error
! @args 2
! @exit 1
! @stderr stop.f90:54
! @stderr Fortran ERROR STOP: it went wrong
! @variant shapes
! @args 3
! @exit nonzero
! @stderr stop.f90:56): the two sides of an assignment differ in shape
! @variant format
! @args 4
! @exit nonzero
! @stderr stop.f90:57): Data edit descriptor 'I' may not be used
! @variant allocated
! @args 5
! @exit nonzero
! @stderr stop.f90:58): the object is already allocated
! @variant zero
! @args 6
! @exit nonzero
! @stderr stop.f90:59): P of MOD is zero
! @variant nested
! @args 7
! @exit nonzero
! @stderr nested too deeply for the stack
module endings
  implicit none
  type node
    type(node), allocatable :: next
  end type
contains
  subroutine finish(ending)
    !$omp declare target
    integer :: ending, numbers(8), i
    integer, allocatable :: held(:)
    type(node), allocatable :: list, head
    real :: x

    numbers = 0
    x = 1
    allocate (held(1), source=0)
    if (ending == 0) stop
    if (ending == 1) stop 3
    if (ending == 2) error stop 'it went wrong'
    ! Each of these is an error.
    if (ending == 3) numbers(:ending) = numbers(2:)
    if (ending == 4) write (0, '(i3)') 'x'
    if (ending == 5) allocate (held(1), source=0)
    if (ending == 6) x = mod(x, x - 1)
    do i = 1, 1000
      allocate (head)
      call move_alloc(list, head%next)
      call move_alloc(head, list)
    end do
  end subroutine
end module
program stops
  use endings
  implicit none
  character :: argument
  integer :: ending

  call get_command_argument(1, argument)
  read (argument, *) ending
  print '(a)', 'before'
  !$omp target
  call finish(ending)
  !$omp end target
  error stop 99
end program
