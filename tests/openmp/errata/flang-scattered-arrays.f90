! An array with gaps can be a part of one that is present. By itself it is refused.
! @flags -g
! @variant mended
! @variant refused
! @args gaps
! @exit 1
! @stderr flang-scattered-arrays.f90:22: flang cannot map `part`, whose elements are not contiguous
! @variant unmended
! @flags --disable-pass=flang-scattered-arrays
! @arch gfx90a
! @opt 2
! @args gaps
! @exit 1
! @stderr memory fault
! @no-check the checker names the element instead
! @no-rocm the access stays within its page
module scattered_arrays
  implicit none
contains
  subroutine negate(part)
    integer :: part(:, :)
    !$omp target
    part = -part
    !$omp end target
  end subroutine

  subroutine negate_packed(part)
    integer, contiguous :: part(:, :)
    call negate(part)
  end subroutine

  ! With `offloads` false, nothing is copied.
  subroutine negate_if(part, offloads, device)
    integer :: part(:, :), device
    logical :: offloads
    !$omp target enter data map(to: part) if(offloads) device(device)
    !$omp target if(offloads) device(device)
    part = -part
    !$omp end target
    !$omp target exit data map(from: part) if(offloads) device(device)
  end subroutine
end module

use scattered_arrays
implicit none
integer :: whole(6, 6)
whole = 1
call negate(whole(:, 2:3))
call negate(whole(2:1, :))
!$omp target data map(whole)
call negate(whole(2:5, 5:6))
!$omp end target data
call negate_packed(whole(1:5:2, 1:4:3))
if (count(whole < 0) /= 26) error stop 'other elements'
call negate_if(whole(1:5:2, :), .false., 0)
call negate_if(whole, .true., 0)
if (count(whole < 0) /= 24) error stop 'other elements with clauses'
if (command_argument_count() > 0) call negate(whole(2:5, 2:5))
end
