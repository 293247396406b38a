! Allocation, pointers, polymorphism and the lives of derived types are as on the host.
! @flags -cpp
! @variant debug
! @flags -g
! @arch gfx1100
! @opt 0
! @variant optimised
! @arch gfx90a
! @opt 2
! @not-with -g -Os -ffast-math --disable-pass=all
#include "support/results.inc"
module cases
  use results
  implicit none
  type figure
    integer :: id = 7
    real, allocatable :: sides(:)
  contains
    procedure :: measure
  end type
  type, extends(figure) :: named
    character(:), allocatable :: name
    integer, pointer :: link => null()
  contains
    procedure :: measure => measure_named
  end type
  type node
    type(figure) :: figures(2)
    class(*), allocatable :: anything
    type(node), allocatable :: next
  end type
  ! It writes its mark at the end of a number when it is finalised, and a 9 when it is assigned.
  type witness
    integer :: mark = 1
    integer(8), pointer :: trail => null()
  contains
    procedure :: copy
    generic :: assignment(=) => copy
    final :: last_word, last_words
  end type
  type, extends(witness) :: heir
    type(witness) :: ward
  end type
  type box
    type(witness) :: held
    type(witness), allocatable :: spare
  end type
contains
  subroutine exercise(seen, one)
    !$omp declare target
    type(record) :: seen
    integer :: one
    call allocatables(seen, one)
    call pointers(seen, one)
    call components(seen, one)
    call polymorphism(seen, one)
    call finalisation(seen)
  end subroutine

  integer function measure(self)
    !$omp declare target
    class(figure), intent(in) :: self
    measure = self%id
  end function
  integer function measure_named(self)
    !$omp declare target
    class(named), intent(in) :: self
    measure_named = 100 + len(self%name)
  end function
  subroutine copy(to, from)
    !$omp declare target
    class(witness), intent(inout) :: to
    type(witness), intent(in) :: from
    to%mark = from%mark + 1
    to%trail => from%trail
    if (associated(to%trail)) to%trail = 10 * to%trail + 9
  end subroutine
  subroutine last_word(self)
    !$omp declare target
    type(witness), intent(inout) :: self
    if (associated(self%trail)) self%trail = 10 * self%trail + self%mark
  end subroutine
  subroutine last_words(selves)
    !$omp declare target
    type(witness), intent(inout) :: selves(:)
    if (associated(selves(1)%trail)) selves(1)%trail = 100 * selves(1)%trail + size(selves)
  end subroutine

  subroutine allocatables(seen, one)
    type(record) :: seen
    integer :: one, status
    integer, allocatable :: a(:, :), b(:, :), c(:)
    character(:), allocatable :: text, texts(:)
    character(50) :: message
    message = 'untouched'
    allocate (a(-one:1, 2), source=5, stat=status, errmsg=message)
    SEE([a, lbound(a), status])
    SEE(message)
    allocate (a(1, 1), stat=status, errmsg=message)
    SEE([status, merge(1, 0, message == 'untouched')])
    allocate (b, mold=a)
    SEE([lbound(b), ubound(b)])
    call move_alloc(a, b)
    SEE([b, merge(1, 0, allocated(a))])
    deallocate (a, stat=status)
    SEE(status)
    allocate (a, source=b(:, 2:) + one)
    SEE([a, lbound(a)])
    allocate (c(5:one), stat=status)
    SEE([size(c), lbound(c), ubound(c), status])
    c = [c, one, 2]
    c = [c, c]
    SEE(c)
    deallocate (c)
    allocate (c(2_8**58 * one), stat=status)
    SEE([status, merge(1, 0, allocated(c))])
    allocate (text, source=repeat('ab', 2 * one))
    allocate (character(3 * one) :: texts(2), stat=status)
    texts(:) = text
    SEE(texts // text)
  end subroutine

  subroutine pointers(seen, one)
    type(record) :: seen
    integer :: one, status
    integer, pointer :: p(:), q(:), square(:, :)
    class(figure), pointer :: f, fs(:), table(:, :)
    type(named), target :: several(4)
    allocate (p(0:3), source=[1, 2, 3, 4] * one)
    square(1:2, 0:1) => p
    q(5:) => p(::2)
    SEE([square, q, lbound(q)])
    SEE([associated(q, p), associated(q, p(::2))])
    q => p(1:)
    deallocate (q, stat=status)
    SEE(status)
    allocate (q, mold=p)
    SEE(lbound(q))
    deallocate (p, q)
    allocate (p(one))
    deallocate (p, stat=status)
    SEE([status, merge(1, 0, associated(p))])
    several%id = [1, 2, 3, 4]
    fs(3:) => several(2:)
    table(0:1, 1:2) => several
    f => fs(4)
    SEE([f%id, lbound(fs), table(0, 2)%id])
    SEE(same_type_as(table, several))
    nullify (f)
    SEE(same_type_as(f, several))
    allocate (named :: f)
    SEE(f%id)
    deallocate (f)
    SEE(same_type_as(f, several))
  end subroutine

  subroutine components(seen, one)
    type(record) :: seen
    integer :: one
    type(node) :: a, b
    type(figure), allocatable :: row(:), moved(:, :)
    a%figures(2)%sides = [1.0, 2.0] * one
    a%anything = 'text'
    allocate (a%next)
    allocate (a%next%next)
    a%next%figures(1) = figure(3, [4.0])
    a%next%anything = 2.5d0
    b = a
    a%figures(2)%sides = 0
    a%next%figures(1)%sides = 0
    SEE([b%figures(2)%sides, b%next%figures(1)%sides])
    SEE([allocated(b%figures(1)%sides), allocated(b%next%next), allocated(b%next%next%next)])
    b = b%next
    SEE(b%figures%id)
    select type (held => b%anything)
    type is (real(8))
      SEE(held)
    end select
    row = [b%figures(1), figure(5, [6.0, 7.0]), a%figures(2)]
    row = row(3:1:-1)
    moved = spread(cshift(row, one), 2, 2)
    row(2)%sides = -1
    deallocate (row)
    SEE([moved(1, 2)%sides, moved(2, 1)%sides, real(moved%id)])
    call renew(moved(1, 1))
    SEE([moved(1, 1)%id, merge(1, 0, allocated(moved(1, 1)%sides))])
  end subroutine

  subroutine renew(f)
    class(figure), intent(out) :: f
  end subroutine

  subroutine polymorphism(seen, one)
    type(record) :: seen
    integer :: one
    class(figure), allocatable :: f, g, many(:)
    class(*), allocatable :: anything(:)
    type(figure) :: plain
    allocate (f, source=named(2, [1.0], 'four'))
    allocate (g, mold=f)
    SEE([f%measure(), g%id])
    SEE([same_type_as(f, g), same_type_as(f, plain), extends_type_of(f, plain), extends_type_of(plain, f)])
    g = plain
    SEE(g%measure())
    g = f
    plain = f
    deallocate (f)
    SEE([g%measure(), plain%measure(), size(plain%sides)])
    SEE(same_type_as(f, plain))
    allocate (many(2 * one), source=g)
    call move_alloc(g, f)
    SEE([many(2)%measure(), f%measure()])
    SEE(same_type_as(g, plain))
    anything = many
    select type (anything)
    class is (figure)
      SEE(anything(1)%sides)
    end select
    anything = [one, 2, 3]
    select type (anything)
    class is (figure)
      SEE(0)
    type is (integer)
      SEE(anything)
    end select
    deallocate (anything)
    allocate (complex(8) :: anything(one))
    SEE(storage_size(anything))
  end subroutine

  subroutine finalisation(seen)
    type(record) :: seen
    integer(8), target :: trail
    type(witness), allocatable :: row(:)
    class(witness), allocatable :: single
    trail = 0
    allocate (row(3))
    row(1)%trail => trail
    deallocate (row)
    allocate (heir :: single)
    single%trail => trail
    select type (single)
    type is (heir)
      single%ward%mark = 2
      single%ward%trail => trail
    end select
    deallocate (single)
    SEE(trail)
    trail = 0
    block
      type(box) :: a, b
      a%held%mark = 3
      a%held%trail => trail
      allocate (a%spare)
      a%spare%mark = 5
      a%spare%trail => trail
      b = a
      SEE([b%held%mark, b%spare%mark])
    end block
    SEE(trail)
  end subroutine
end module
#include "support/compare.inc"
