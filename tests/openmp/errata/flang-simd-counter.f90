! Each thread has its own counter, and the last iteration gives the variable its value.
! @flags -cpp
! @variant mended
! @variant pointer
! @flags -DPOINTER
! @build-says counter a wrong value if it is a pointer
! @variant unmended
! @flags --disable-pass=flang-simd-counter
! @arch gfx90a
! @opt 2
! @link-error Call parameter type does not match
module visiting
  implicit none
contains
  subroutine visit(visits, place)
    !$omp declare target
    integer :: visits(300), place
    !$omp atomic
    visits(place) = visits(place) + 1
    !$omp atomic
    visits(300) = visits(300) + place
  end subroutine

  subroutine orphaned(visits, i, other)
    !$omp declare target
    integer :: visits(300), i, other
    !$omp parallel do simd lastprivate(i)
    do i = 203, 1, -2
      call visit(visits, i)
    end do
    if (i /= -1) return
    !$omp simd linear(other)
    do i = 1, 10
      visits(299) = 0
    end do
  end subroutine
#ifdef POINTER

  subroutine never_called(visits, i)
    integer :: visits(300)
    integer, pointer :: i
    !$omp simd
    do i = 1, 300
      visits(i) = 0
    end do
  end subroutine
#endif
end module

use visiting
implicit none
integer :: i, other, visits(300)
integer(2) :: short
call reset
!$omp target parallel do simd lastprivate(i) map(i, visits)
do i = 1, 203, 2
  call visit(visits, i)
end do
call expect(205, 'lastprivate')
!$omp target parallel do simd private(i) map(visits)
do i = 1, 203, 2
  call visit(visits, i)
end do
i = 0
call expect(0, 'private')
!$omp target teams distribute parallel do simd map(i, visits)
do i = 1, 203, 2
  call visit(visits, i)
end do
call expect(205, 'no clause')
!$omp target teams distribute parallel do simd map(i, visits) if(target: other > 0)
do i = 1, 203 + other, 2 + other
  call visit(visits, i)
end do
call expect(205, 'the host')
!$omp target map(short, visits)
!$omp simd lastprivate(short)
do short = 1, 203, 2
  call visit(visits, int(short))
end do
!$omp end target
i = short
call expect(205, 'a short counter')
!$omp target map(i, other, visits)
call orphaned(visits, i, other)
!$omp end target
call expect(11, 'a procedure')
contains
  subroutine reset
    i = 0
    other = 0
    visits = 0
  end subroutine

  subroutine expect(counter, form)
    integer, value :: counter
    character(*) :: form
    if (i /= counter .or. any(visits(1:203:2) /= 1) .or. visits(300) /= 102 * 102) error stop 'wrong with ' // form
    call reset
  end subroutine
end
