! How far a taut, loaded cable on an elastic bed sinks, found on the device by conjugate gradients.
!
!   gcnrt fc -O2 cable.f90 -o cable && gcnrt run ./cable
!
! The depth u obeys -u'' + k^2 u = k^2 with u = 0 at both ends, which has a closed form to compare with.
program cable
  implicit none
  integer, parameter :: n = 255
  real(8), parameter :: k = 6, h = 1d0 / (n + 1), stiffness = (k * h)**2
  real(8) :: u(n), residual(n), direction(0:n + 1), applied(n)
  real(8) :: norm, old_norm, curvature, exact
  integer :: i, step

  u = 0
  residual = stiffness
  direction = [0d0, residual, 0d0]
  norm = sum(residual**2)

  !$omp target data map(u) map(to: residual, direction) map(alloc: applied)
  do step = 1, n
    curvature = 0
    !$omp target teams distribute parallel do reduction(+: curvature)
    do i = 1, n
      applied(i) = (2 + stiffness) * direction(i) - direction(i - 1) - direction(i + 1)
      curvature = curvature + direction(i) * applied(i)
    end do

    old_norm = norm
    norm = 0
    !$omp target teams distribute parallel do reduction(+: norm)
    do i = 1, n
      u(i) = u(i) + old_norm / curvature * direction(i)
      residual(i) = residual(i) - old_norm / curvature * applied(i)
      norm = norm + residual(i)**2
    end do
    if (norm < 1d-20) exit

    !$omp target teams distribute parallel do
    do i = 1, n
      direction(i) = residual(i) + norm / old_norm * direction(i)
    end do
  end do
  !$omp end target data

  exact = 1 - 1 / cosh(k / 2)
  print '(a, i0, a, f6.4, a, f6.4, a)', 'After ', step, ' steps the middle has sunk by ', &
    u((n + 1) / 2), '; the exact depth is ', exact, '.'
  if (abs(u((n + 1) / 2) - exact) > 1d-4) error stop 'the answer is wrong'
end program cable
