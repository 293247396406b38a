! Compares what a routine sees on the host and on the device. A case includes this, defines
! `exercise(seen, one)` in the module `cases`, and includes compare.inc. `one` is 1, but no constant.
! Such cases are slow to build, so each runs in only two configurations.
#define SEE(...) call see(seen, __LINE__, __VA_ARGS__)
module results
  implicit none
  private
  public :: record, see
  integer, parameter :: room = 6000
  ! Each number comes with its line, and with the relative error that it may have.
  type record
    integer :: count, lines(room)
    real(8) :: values(room), errors(room)
  end type
contains
  ! Adds the elements of x, and the size of each of its parts. The recursion keeps it from being inlined into each line
  ! of a case, which would take minutes to compile.
  recursive subroutine see(seen, line, x)
    !$omp declare target
    type(record) :: seen
    integer, value :: line
    class(*) :: x(..)
    integer :: i
    select rank (x)
    rank (0)
      call see_scalar(seen, line, x)
    rank (1)
      do i = 1, size(x)
        call see(seen, line, x(i))
      end do
    rank (2)
      do i = 1, size(x, 2)
        call see(seen, line, x(:, i))
      end do
    rank (3)
      do i = 1, size(x, 3)
        call see(seen, line, x(:, :, i))
      end do
    rank default
      error stop 'an array of too many dimensions'
    end select
    if (rank(x) > 0) call add(seen, line, real(size(x), 8), 0d0)
  end subroutine

  subroutine see_scalar(seen, line, x)
    type(record) :: seen
    integer, value :: line
    class(*) :: x
    real(8), parameter :: single = 4d-6, double = 1d-13
    integer :: i
    select type (x)
    type is (integer)
      call add(seen, line, real(x, 8), 0d0)
    type is (integer(8))
      call add(seen, line, real(x, 8), 0d0)
    type is (logical)
      call add(seen, line, merge(1d0, 0d0, x), 0d0)
    type is (real)
      call add(seen, line, real(x, 8), single)
    type is (real(8))
      call add(seen, line, x, double)
    type is (complex)
      call add(seen, line, real(x%re, 8), single)
      call add(seen, line, real(x%im, 8), single)
    type is (complex(8))
      call add(seen, line, x%re, double)
      call add(seen, line, x%im, double)
    type is (character(*))
      do i = 1, len(x)
        call add(seen, line, real(ichar(x(i:i)), 8), 0d0)
      end do
    class default
      error stop 'a value of another type'
    end select
  end subroutine

  subroutine add(seen, line, value, error)
    type(record) :: seen
    integer, value :: line
    real(8), value :: value, error
    if (seen%count == room) error stop 'too many values'
    seen%count = seen%count + 1
    seen%lines(seen%count) = line
    seen%values(seen%count) = value
    seen%errors(seen%count) = error
  end subroutine
end module
