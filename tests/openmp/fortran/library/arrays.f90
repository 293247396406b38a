! The transformational and character intrinsics give the host's results.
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
  type pair
    integer :: first, second
  end type
contains
  subroutine exercise(seen, one)
    !$omp declare target
    type(record) :: seen
    integer :: one, i, cube(2, 3, 4), grid(-1:2, 3)
    character(3) :: words(2, 2)
    do i = 0, 23
      cube(mod(i, 2) + 1, mod(i / 2, 3) + 1, i / 6 + 1) = mod(7 * i * one, 11) - 3
    end do
    grid = reshape(cube, [4, 3])
    words = reshape(['b  ', 'abc', ' z ', 'b  '], [2, 2])
    call products(seen, grid, real(grid(:1, :)), cmplx(grid(0:, :), one, 8))
    call movements(seen, cube, grid(2:-1:-1, :), words, one)
    call searches(seen, cube, cube > 0, words, one)
    call folds(seen, grid, words, one)
    call inquiries(seen, grid, grid(::2, :), one)
    call text(seen, '  to be, or ', words, one)
    call temporaries(seen, grid, one)
  end subroutine

  subroutine products(seen, a, r, z)
    type(record) :: seen
    integer :: a(:, :)
    real :: r(:, :)
    complex(8) :: z(:, :)
    SEE(matmul(a, r))
    SEE(matmul(a(1, :), z))
    SEE(matmul(r, z(:, 2)))
    SEE(matmul(int(a, 1), int(r, 8)))
    SEE(matmul(cmplx(z), real(r, 8)))
    SEE(matmul(transpose(a), a))
    SEE(matmul(transpose(z), r(:, 1)))
    SEE(matmul(a > 0, logical(r > 2, 1)))
    SEE(matmul(a(:, :0), r(:0, :)))
    SEE(real(matmul(int(a, 16) * 2_16**70, a(2:, :)), 8))
    SEE(transpose(z))
    SEE(dot_product(z(:, 1), r(:, 2)))
  end subroutine

  subroutine movements(seen, cube, a, words, one)
    type(record) :: seen
    integer :: cube(:, :, :), a(:, :), one, i
    character(*) :: words(:, :)
    SEE(cshift(a(:, 1), -5 * one))
    SEE(cshift(cube, one, 3))
    SEE(cshift(cube, cube(:, 1, :), 1 + one))
    SEE(eoshift(a(:, 2), one))
    SEE(eoshift(a(:, 2), -2 * one, 9))
    SEE(eoshift(cube, cube(:, :, 1) / 2, cube(:, :, 2), 2 + one))
    SEE(eoshift(words, one, dim=1 + one))
    SEE(spread(a, 1 + one, 2))
    SEE(spread(one, 1, 3))
    SEE(spread(words, 3, -one))
    SEE(pack(a, a > 0))
    SEE(pack(words, one == 1))
    SEE(pack(a(:, 1), a(:, 1) > 3, cube(1, 1, :)))
    SEE(unpack(cube(1, 2, :), a > 3, a))
    SEE(unpack(cube(1, 2, :), a > 3, -one))
    SEE(reshape(a, [2, 5 * one]))
    SEE(reshape(a, [2, 3, 3], pad=[-1, -2], order=[3, one, 2]))
    SEE(transfer(a, 1_8))
    SEE(transfer(a(:, 1), [1_8]))
    SEE(transfer(words, 1, 2 * one))
    SEE([(a(:i, i), -i, i = 1, 3 * one), (i, i = 1, count(a > -9) * 4)])
    SEE([character(2 * one) :: words, 'x', ('y' // words(i, 1), i = 1, one)])
    SEE([(trim(words(i, i)) // '!', i = 1, 2 * one)])
  end subroutine

  subroutine searches(seen, cube, mask, words, one)
    type(record) :: seen
    integer :: cube(:, :, :), one
    logical :: mask(:, :, :)
    character(*) :: words(:, :)
    SEE(findloc(cube, 4 * one))
    SEE(findloc(cube, 4d0, back=.true., kind=8))
    SEE(findloc(cube, 99))
    SEE(findloc(cmplx(cube), one, 1 + one, mask))
    SEE(findloc(mask, .false., 3, back=.true.))
    SEE(findloc(words, 'b', back=.true.))
    SEE(maxloc(words))
    SEE(minloc(words, words /= ' z', back=.true.))
    SEE(maxloc(words, one))
    SEE(minloc(words, 2))
    SEE(maxval(words))
    SEE(minval(words, 1 + one))
    SEE(minval(words, one == 0))
    SEE(maxval(words, 1, words < 'a'))
    SEE(maxval(real(cube), 2, cube > 5))
    SEE([iall(cube, cube > 4), iany(cube, mask), iparity(cube)])
    SEE(iall(cube, one))
    SEE(iany(int(cube, 8), 2, mask))
    SEE(int(iparity(int(cube, 1), 3)))
    SEE(parity(mask))
    SEE(parity(mask, 1 + one))
    SEE(real([sum(cube * 2_16**80), maxval(cube * 2_16**80, 1 == one), sum(cube(:, :, 1) * 2_16**80, 1)], 8))
  end subroutine

  pure integer function less(a, b)
    !$omp declare target
    integer, intent(in) :: a, b
    less = a - b
  end function
  pure real(8) function mean(a, b)
    !$omp declare target
    real(8), value :: a, b
    mean = (a + b) / 2
  end function
  pure complex function twist(a, b)
    !$omp declare target
    complex, value :: a, b
    twist = conjg(a) + b
  end function
  pure complex(8) function times(a, b)
    !$omp declare target
    complex(8), intent(in) :: a, b
    times = a * b
  end function
  pure logical function differ(a, b)
    !$omp declare target
    logical, intent(in) :: a, b
    differ = a .neqv. b
  end function
  pure character(3) function splice(a, b)
    !$omp declare target
    character(3), intent(in) :: a, b
    splice = b(1:1) // a(1:2)
  end function
  pure type(pair) function cross(a, b)
    !$omp declare target
    type(pair), intent(in) :: a, b
    cross = pair(a%second + b%first, a%first * b%second)
  end function

  subroutine folds(seen, a, words, one)
    type(record) :: seen
    integer :: a(:, :), one
    character(3) :: words(:, :)
    type(pair) :: pairs(3), folded
    SEE(reduce(a, less, ordered=.true.))
    SEE(reduce(a, less, 1 + one, a > 3, -7, .true.))
    SEE(reduce(real(a, 8), mean, ordered=.true.))
    SEE(reduce(cmplx(a, one), twist, ordered=.true.))
    SEE(reduce(cmplx(a, one, 8), times, 1))
    SEE(reduce(a > 0, differ, one))
    SEE(reduce(words, splice, 1, ordered=.true.))
    pairs%first = a(1, :)
    pairs%second = a(2, :)
    folded = reduce(pairs, cross, ordered=.true.)
    SEE([folded%first, folded%second])
  end subroutine

  subroutine inquiries(seen, whole, strided, one)
    type(record) :: seen
    integer :: whole(-1:, :), strided(..), one
    SEE([lbound(whole, one), ubound(whole, one), size(whole, 1 + one)])
    SEE([lbound(strided), ubound(strided), shape(strided), size(strided)])
    SEE([is_contiguous(strided), is_contiguous(whole)])
    select rank (strided)
    rank (2)
      SEE(strided)
    rank (*)
      SEE(0)
    end select
  end subroutine

  subroutine text(seen, line, words, one)
    type(record) :: seen
    character(*) :: line, words(:, :)
    integer :: one
    character(6, 4) :: wide
    character(:), allocatable :: grown
    SEE(adjustl(line) // adjustr(line) // trim(line) // repeat(line(3:4), 3 * one) // repeat(line, one - 1))
    SEE(adjustr(words))
    SEE([index(line, 'o'), index(line, 'o', .true.), index(line, ''), index(line, '', .true.), index(line(:1), 'to')])
    SEE([scan(line, 'eb'), scan(line, 'eb', .true.), scan(line, ''), len_trim(line)])
    SEE([verify(line, ' t'), verify(line, ' r', .true.), verify(line, line)])
    SEE([index(words, 'b'), scan(words, 'cz', words > 'a'), verify(words, 'ab'), len_trim(words)])
    call optional_back(seen, line, one == 1)
    call optional_back(seen, line)
    SEE(max(line, words(1, 1), 'a') // min(words(2, 1), line))
    SEE([line < words(1, 1), lge(words(1, 1), 'b'), llt(line, char(200 * one))])
    wide = line
    wide(6:) = char(1000 * one, 4)
    SEE([index(wide, 4_'to'), scan(wide, wide(6:)), verify(wide, 4_' '), len(trim(adjustl(wide))), len(repeat(wide, 2))])
    SEE([wide > 4_'  to z', adjustr(wide(:5)) == 4_'   to'])
    grown = line
    grown = grown(3:) // grown
    SEE(grown)
  end subroutine

  subroutine optional_back(seen, line, back)
    type(record) :: seen
    character(*) :: line
    logical, optional :: back
    SEE([index(line, 'o', back), scan(line, 'o', back), verify(line, ' ', back)])
  end subroutine

  subroutine temporaries(seen, a, one)
    type(record) :: seen
    integer :: a(:, :), one, i
    forall (i = 1:3 * one) a(:i, i) = a(i:1:-1, 4 - i) + 1
    SEE(a)
    forall (i = 1:2 * one) a(modulo(a(:2, i), 2) + [1, 3], i) = i * a(:2, 3 - i)
    SEE(a)
    forall (i = 1:3 * one)
      where (a(:i, 4 - i) > 0)
        a(:i, i) = -a(:i, i)
      elsewhere
        a(:i, i) = 50
      end where
    end forall
    SEE(a)
  end subroutine
end module
#include "support/compare.inc"
