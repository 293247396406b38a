! The results of `do concurrent`'s reductions and of an assignment to a string come back.
! @flags -fdo-concurrent-to-openmp=device
! @variant mended
! @build-says `steps` is reduced but not mapped
! @variant unmended
! @flags --disable-pass=flang-copied-results
! @arch gfx90a
! @opt 2
! @exit 1
! @stderr lost
program copied_results
  implicit none
  real(8) :: values(400), total, least
  complex(8) :: turn
  character :: letter
  character(20) :: word
  integer :: i, steps
  values = [(500 - i, i = 1, 400)]
  total = 0
  least = 1d6
  turn = 0
  do concurrent (i = 1:400) reduce(+: total, turn) reduce(min: least)
    total = total + values(i)
    turn = turn + (0, 1)
    least = min(least, values(i))
  end do
  if (total /= 119800 .or. least /= 100 .or. turn /= (0, 400)) error stop 'a reduction is lost'

  steps = 0
  !$omp target
  !$omp teams loop reduction(+: steps)
  do i = 1, 400
    steps = steps + i
  end do
  !$omp end target
  if (steps /= 80200) error stop 'the reduction of a separate teams is lost'

  letter = 'a'
  word = 'before'
  !$omp target
  letter = 'b'
  word(1:2) = 'af'
  !$omp end target
  if (letter /= 'b' .or. word /= 'affore') error stop 'a string is lost'
  call only_read('constant')
contains
  ! Nothing may be copied back to this one.
  subroutine only_read(text)
    character(8) :: text
    !$omp target map(from: i)
    i = ichar(text(2:2))
    !$omp end target
    if (i /= ichar('o')) error stop 'wrong letter'
  end subroutine
end program
