! Powers and intrinsics for which flang writes helpers of its own.
! @variant mended
! @variant unmended
! @flags --disable-pass=flang-late-helpers
! @arch gfx90a
! @opt 0
! @link-error calling function with void result
program late_helpers
  implicit none
  integer :: n, got(6), values(4)
  n = 3 + command_argument_count()
  values = [5, -2, 9, n]
  !$omp target map(from: got)
  got(1) = n**n
  got(2) = int(2_8**n)
  got(3) = nint(2.0**int(n, 8))
  got(4:4) = minloc(values)
  got(5) = sum(values) + maxval(values)
  got(6) = count(values > 0) + leadz(n)
  !$omp end target
  if (any(got /= [27, 8, 8, 2, 24, 33])) error stop 'another result'
end program
