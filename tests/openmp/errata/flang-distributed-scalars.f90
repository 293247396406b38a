! In `workdistribute`, a scalar cannot come from an array that the construct has assigned.
! @flags -cpp -fopenmp-version=60
! @arch gfx90a
! @opt 2
! @variant other
! @flags -DSOURCE=threes
! @variant expression
! @flags -DSOURCE=(given+1)
! @link-error flang would compute this scalar on the host
! @variant refused
! @flags -DSOURCE=made
! @link-error flang-distributed-scalars.f90:26: flang would compute this scalar on the host
! @variant unmended
! @flags -DSOURCE=made --disable-pass=flang-distributed-scalars
! @no-check the scalar is stale
! @exit 1
! @stderr another product
program distributed_scalars
  implicit none
  real :: given(8), threes(8), made(8), scaled(8), least
  given = 2
  threes = 3
  made = -1
  !$omp target teams workdistribute map(to: given, threes) map(from: made, scaled, least)
  made = given + 1
  least = minval(SOURCE)
  scaled = made * least
  !$omp end target teams workdistribute
  if (any(scaled /= 9)) error stop 'another product'
end program
