! Short strings lie at odd offsets in a frame.
! @flags -g
! @variant mended
! @arch gfx942 gfx1100
! @variant unmended
! @flags --disable-pass=odd-frame-offsets,frame-carries
! @arch gfx942
! @opt 0
! @exit 1
module odd_frame_offsets
  implicit none
contains
  pure integer function digest(one)
    !$omp declare target
    integer, intent(in) :: one
    character(6) :: word
    word = 'a' // achar(97 + mod(41 * one, 26)) // 'z'
    digest = iachar(word(2:2)) + len_trim(word)
  end function
end module

use odd_frame_offsets
implicit none
integer :: one, result
one = 1 + command_argument_count()
!$omp target map(from: result)
result = digest(one)
!$omp end target
if (result /= 115) error stop 'a wrong string'
end
