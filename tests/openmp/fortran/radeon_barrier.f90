! A Radeon's team sees its own writes across a barrier. Each thread has one iteration, so all reach it.
! @run --check
! @arch gfx1100 gfx1200
program flang_cu_mode
  implicit none
  integer :: values(128), seen(128), i
  !$omp target parallel do num_threads(128) map(from: values, seen)
  do i = 1, 128
    values(i) = i
    call wait_for_team
    seen(i) = values(129 - i)
  end do
  if (any(seen /= [(129 - i, i = 1, 128)])) error stop 'stale values'
contains
  subroutine wait_for_team
    !$omp declare target
    !$omp barrier
  end subroutine
end program
