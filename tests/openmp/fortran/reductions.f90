! Reductions and the other routines give on the device what flang's own runtime gives on the host.
! @opt 0
module intrinsics
  implicit none
contains
  subroutine evaluate(n, x, z, words, out)
    !$omp declare target
    integer, intent(in) :: n(3, 4)
    real(8), intent(in) :: x(3, 4)
    complex, intent(in) :: z(3, 4)
    character(len=*), intent(in) :: words(2)
    real(8), intent(out) :: out(4, 18)
    logical :: odd(3, 4)
    odd = mod(n, 2) /= 0
    out = 0
    out(1, 1) = sum(n)
    out(2, 1) = product(int(n, 8), mask=odd)
    out(3, 1) = maxval(int(n, 1), mask=n > 99)
    out(4, 1) = minval(int(n(:, 4:1:-2), 2))
    out(1, 2) = sum(real(x))
    out(2, 2) = product(x(2, :))
    out(3, 2) = maxval(x, mask=odd)
    out(4, 2) = minval(real(x), mask=.false.)
    out(1, 3) = count(odd)
    out(2, 3) = merge(1, 0, all(odd)) + merge(2, 0, any(odd)) + merge(4, 0, dot_product(odd(:, 1), odd(:, 2)))
    out(3, 3) = dot_product(n(1, :), n(3, :))
    out(4, 3) = dot_product(x(:, 1), n(:, 2))
    out(1, 4) = norm2(x * 1d200)
    out(2, 4) = aimag(sum(z))
    out(3, 4) = real(product(z(:, 1)))
    out(4, 4) = aimag(dot_product(z(1, :), z(2, :)))
    out(:2, 5) = maxloc(n)
    out(3:, 5) = maxloc(n, back=.true.)
    out(:2, 6) = minloc(x, mask=odd, kind=8)
    out(3:, 6) = minloc(n, mask=n > 99)
    out(:, 7) = sum(n, dim=1)
    out(:3, 8) = sum(x, dim=2, mask=odd)
    out(:3, 9) = aimag(product(z, dim=2))
    out(:, 10) = maxval(x, dim=1)
    out(:3, 11) = minval(n, dim=2)
    out(:3, 12) = maxloc(x, dim=2)
    out(:, 13) = minloc(n, dim=1, back=.true.)
    out(:3, 14) = count(odd, dim=2)
    out(:, 15) = merge(1, 0, all(odd, dim=1)) + merge(2, 0, any(odd, dim=1))
    out(:, 16) = norm2(x, dim=1)
    out(1, 17) = maxloc(n(2, :), dim=1)
    out(2, 17) = mod(x(1, 1) * 100, -0.7d0)
    out(3, 17) = modulo(real(x(1, 1)), -0.75)
    out(4, 17) = merge(1, 0, words(1) < words(2)) + merge(2, 0, words(1) == 'ab') + 4 * len(trim(words(2)))
    out(1, 18) = real(z(1, 1) / z(2, 3))
    out(2, 18) = aimag(z(1, 1) / z(3, 1))
    out(3, 18) = aimag(cmplx(x(1, 2), x(2, 2), 8) / cmplx(x(3, 3), 9, 8))
    out(4, 18) = hypot(x(1, 1), x(2, 1)) + hypot(real(n(1, 1)), 4.0)
  end subroutine
end module

program reductions
  use intrinsics
  implicit none
  integer :: i, n(3, 4)
  real(8) :: x(3, 4), host(4, 18), device(4, 18)
  complex :: z(3, 4)
  character(len=4) :: words(2)

  n = reshape([3, 9, -5, 2, 9, 6, -7, 4, -7, 8, 2, 4], [3, 4])
  x = reshape([(sin(real(i, 8)), i = 1, 12)], [3, 4])
  z = cmplx(x, n / 8.0)
  words = ['ab  ', 'ab c']
  call evaluate(n, x, z, words, host)
  !$omp target
  call evaluate(n, x, z, words, device)
  !$omp end target
  if (.not. all(abs(device - host) <= 1d-5 * abs(host))) then
    print *, findloc(abs(device - host) <= 1d-5 * abs(host), .false.)
    error stop 'the results differ'
  end if
end program
