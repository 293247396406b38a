! Each team's sequential part shares its variables with regions that have the whole team.
! @variant mended
! @variant unmended
! @llvm 22
! @flags --disable-pass=flang-sequential-part
! @arch gfx90a
! @opt 2
! @no-check only one thread reaches a barrier
! @exit 1
! @stderr one thread
! @variant unmended-23
! @llvm 23
! @flags --disable-pass=flang-sequential-part
! @arch gfx90a
! @opt 2
! @no-check only one thread reaches a barrier
! @exit 1
! @stderr wrong sums
module rows
  implicit none
contains
  ! The region is in a procedure, and works on its caller's array and on its own.
  subroutine add_squares(values, total)
    !$omp declare target
    integer, intent(inout) :: values(:)
    integer, intent(inout) :: total
    integer :: squares(size(values)), i
    !$omp parallel do
    do i = 1, size(values)
      squares(i) = values(i)**2
    end do
    total = total + sum(squares)
  end subroutine
end module
program sequential_part
  use omp_lib
  use rows
  implicit none
  integer :: i, k, total, sums(4), row(100), threads(4), large(6000)
  real(8) :: scale
  complex(8) :: turn
  !$omp target teams distribute private(total, row, scale, turn, large) map(from: sums, threads)
  do k = 1, 4
    total = 0
    scale = 2
    turn = cmplx(k, 1)
    !$omp parallel do reduction(+: total)
    do i = 1, 100
      row(i) = k
      large(60 * i) = i
      total = total + int(scale * aimag(turn)) * i
      if (i == 1) threads(k) = omp_get_num_threads()
    end do
    call add_squares(row(1:10), total)
    sums(k) = total + row(100) + large(6000)
  end do
  if (any(threads < 2)) error stop 'one thread'
  if (any(sums /= [(10200 + k + 10 * k**2, k = 1, 4)])) error stop 'wrong sums'
end program
