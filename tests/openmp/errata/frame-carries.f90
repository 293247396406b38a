! The padding of an array's strings is addressed from before the array's start.
! @flags -g
! @variant mended
! @arch gfx942 gfx1100
! @variant unmended
! @flags --disable-pass=frame-carries
! @arch gfx1100
! @opt 0
! @exit 1
module frame_carries
  implicit none
contains
  pure integer function digest(key)
    !$omp declare target
    integer, intent(in) :: key
    character(6) :: words(8)
    integer :: i
    do i = 1, 8
      words(i) = 'a' // achar(97 + mod(i * key, 26)) // 'z'
    end do
    digest = iachar(words(key)(2:2)) + len_trim(words(key))
  end function
end module

use frame_carries
implicit none
integer :: one, result
one = 1 + command_argument_count()
!$omp target map(from: result)
result = digest(one)
!$omp end target
if (result /= 101) error stop 'a wrong string'
end
