! Reals become 128-bit integers as on the host, in range or not.
! @variant mended
! @variant unmended
! @flags --disable-pass=saturated-integers
! @arch gfx90a
! @opt 2
! @link-error unsupported library call
program saturated_integers
  use ieee_arithmetic
  implicit none
  real(8) :: reals(9)
  integer(16) :: wholes(9), singles(9)
  reals = [2.7d0, -2.7d0, 1d30, -1d30, 2d0**127, -2d0**127, 1.7d38, -1d300, ieee_value(0d0, ieee_quiet_nan)]
  !$omp target map(from: wholes, singles)
  wholes = int(reals, 16)
  singles = int(real(reals), 16)
  !$omp end target
  if (any(wholes /= int(reals, 16)) .or. any(singles /= int(real(reals), 16))) error stop 'another integer'
end program
