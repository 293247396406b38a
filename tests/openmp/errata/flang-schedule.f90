! `schedule(static, 4)` is dropped.
! @variant unmended
! @arch gfx90a
! @opt 2
! @exit 1
! @stderr another schedule
program dropped_schedule
  use omp_lib
  implicit none
  integer :: i, owner(8)
  !$omp target parallel do schedule(static, 4) num_threads(2) map(owner)
  do i = 1, 8
    owner(i) = omp_get_thread_num()
  end do
  if (any(owner /= [0, 0, 0, 0, 1, 1, 1, 1])) error stop 'another schedule'
end program
