! STOP ends the program with its code, and a fault in a routine names its place.
! @opt 0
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
! @stderr Fortran ERROR STOP: it went wrong
! @variant shapes
! @args 3
! @exit nonzero
! @stderr stop.f90:42): the two sides of an assignment differ in shape
! @variant unit
! @args 4
! @exit nonzero
! @stderr the device can write only to units 6 and 0
! @variant components
! @args 5
! @exit nonzero
! @stderr cannot assign a type with allocatable components
program stops
  implicit none
  type holder
    integer, allocatable :: held(:)
  end type
  type(holder) :: holders(2)
  character :: argument
  integer :: ending, numbers(8)

  call get_command_argument(1, argument)
  read (argument, *) ending
  numbers = 0
  !$omp target
  if (ending == 0) stop
  if (ending == 1) stop 3
  if (ending == 2) error stop 'it went wrong'
  if (ending == 3) numbers(:ending) = numbers(2:)
  if (ending == 4) write (ending, *) ending
  if (ending == 5) holders(1) = holders(2)
  !$omp end target
  error stop 99
end program
