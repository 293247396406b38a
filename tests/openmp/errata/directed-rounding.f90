! ieee_int and ieee_rint round as they are told to.
! @variant mended
! @variant unmended
! @flags --disable-pass=directed-rounding
! @arch gfx90a
! @opt 2
! @exit 1
program directed_rounding
  use ieee_arithmetic
  implicit none
  real(8) :: reals(4), up(4)
  integer :: down(4), inwards(4), nearest(4)
  reals = [2.5d0, -2.7d0, 3.2d0, -0.5d0]
  !$omp target map(from: up, down, inwards, nearest)
  up = ieee_rint(reals, ieee_up)
  down = ieee_int(reals, ieee_down)
  inwards = ieee_int(reals, ieee_to_zero)
  nearest = ieee_int(reals, ieee_nearest)
  !$omp end target
  if (any(up /= [3, -2, 4, 0]) .or. any(down /= [2, -3, 3, -1])) error stop 'not up or down'
  if (any(inwards /= [2, -2, 3, 0]) .or. any(nearest /= [2, -3, 3, 0])) error stop 'not inwards or nearest'
end program
