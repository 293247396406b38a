! A region knows whether an optional argument is present, and can hand it on.
! @flags -g -fdo-concurrent-to-openmp=device
! @variant mended
! @variant unmended
! @flags --disable-pass=flang-optional-dummies
! @arch gfx90a
! @opt 2
! @exit nonzero
module optional_dummies
  implicit none
contains
  pure integer function or_zero(value)
    !$omp declare target
    integer, optional, intent(in) :: value
    or_zero = 0
    if (present(value)) or_zero = value
  end function

  integer function total(shaped, sized, scalar, held)
    integer, optional :: shaped(:), sized(10), scalar
    integer, optional, allocatable :: held(:)
    integer :: i, parts(10)
    !$omp target teams distribute parallel do
    do i = 1, 10
      parts(i) = or_zero(scalar)
      if (present(shaped)) parts(i) = parts(i) + shaped(i)
      if (present(sized)) parts(i) = parts(i) + sized(i)
      if (present(held)) parts(i) = parts(i) + held(i)
    end do
    do concurrent (i = 1:10)
      if (present(scalar)) parts(i) = parts(i) + scalar
      if (present(shaped)) parts(i) = parts(i) + shaped(i)
    end do
    total = sum(parts)
    !$omp target data map(sized, shaped, scalar)
    !$omp target map(tofrom: scalar)
    if (present(scalar)) scalar = 0
    !$omp end target
    !$omp end target data
  end function
end module

use optional_dummies
implicit none
integer :: ones(10), five
integer, allocatable :: twos(:)
ones = 1
five = 5
allocate(twos(10), source=2)
if (total(ones, ones, five, twos) /= 150 .or. five /= 0) error stop 'a present argument is missed'
if (total() /= 0 .or. total(sized=ones) /= 10) error stop 'an absent argument is read'
end
