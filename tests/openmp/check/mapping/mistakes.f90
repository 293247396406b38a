! The mistakes of maps, in Fortran.
! @run --check
! @not-with --disable-pass=all
! @flags -g
! @arch gfx90a gfx1100
! @stderr-lacks internal error
! @variant right
! @stderr-lacks warning
! @variant right-built
! @flags --check-host
! @stderr-lacks warning
! @variant stale
! @args stale
! @exit 1
! @stderr stale copy of `a(7)`
! @stderr mistakes.f90:69
! @stderr mistakes.f90:63
! @variant lost
! @args lost
! @stderr warning: 
! @stderr the device has changed `b(7)`, which is never copied back
! @stderr mistakes.f90:66
! @variant lost-built
! @args lost
! @flags --check-host
! @exit 1
! @stderr the host reads an old value of `b(7)`
! @stderr mistakes.f90:66
! @stderr mistakes.f90:74
! @variant unwritten-built
! @args unwritten
! @flags --check-host
! @exit 1
! @stderr the host reads `c(400)`, which was copied back though the device never wrote it
! @stderr mistakes.f90:83
! @variant short
! @args short
! @exit 1
! @stderr `c(301)`, which is outside the mapped
! @stderr [bounds]
! @variant section
! @args section
! @exit 1
! @stderr ends at byte 2400000 of an array that has 2400 bytes on the host [section]
! @variant unmapped
! @args unmapped
! @exit 1
! @stderr holds a host address that is not mapped
! @stderr `address
program mistakes
  use iso_c_binding
  implicit none
  integer, parameter :: n = 600
  real(8), allocatable :: a(:), b(:)
  integer, target :: c(n)
  integer, volatile :: seen
  integer :: i, last, written
  integer(c_intptr_t) :: address
  character(16) :: fault
  call get_command_argument(1, fault)
  allocate(a(n), b(n), source=0d0)

  !$omp target data map(to: a)
  a(7) = 2
  !$omp target update to(a) if(fault /= 'stale')
  !$omp target enter data map(to: b)
  !$omp target teams distribute parallel do
  do i = 1, n
    b(i) = a(i)
  end do
  !$omp target update from(b) if(fault /= 'lost')
  !$omp target exit data map(release: b)
  !$omp end target data
  seen = int(b(7))

  last = merge(1000 * n, merge(n / 2, n, fault == 'short'), fault == 'section')
  written = merge(n / 2, n, fault == 'unwritten')
  !$omp target map(from: c(1:last))
  do i = 1, written
    c(i) = i
  end do
  !$omp end target
  seen = seen + c(400)

  address = transfer(c_loc(c(400)), address)
  if (fault == 'unmapped') call follow(address)
  if (fault == '' .and. seen /= 402) error stop 'another result'
contains
  subroutine follow(address)
    integer(c_intptr_t) :: address
    !$omp target
    call clear(address)
    !$omp end target
  end subroutine

  subroutine clear(address)
    !$omp declare target
    integer(c_intptr_t) :: address
    integer, pointer :: p
    call c_f_pointer(transfer(address, c_null_ptr), p)
    p = 0
  end subroutine
end program
