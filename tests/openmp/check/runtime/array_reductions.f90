! Teams add their copies of an array to the original under a lock, which shows each what the last one wrote.
! Guards src/wave_lock.rs: hold
! @run --check
! @arch gfx942
! @opt 2
! @not-with --disable-pass=all
program array_reductions
  implicit none
  integer :: sums(3), i
  sums = 0
  !$omp target teams distribute parallel do num_teams(4) thread_limit(64) reduction(+ : sums)
  do i = 1, 256
    sums = sums + i
  end do
  if (any(sums /= 128 * 257)) error stop 'wrong sums'
end program
