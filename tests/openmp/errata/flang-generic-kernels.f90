! A sequential part goes round a loop until a region's result ends it.
! @flags -cpp
! @variant mended
! @variant unmended
! @flags --disable-pass=flang-generic-kernels,flang-sequential-part -DUNMENDED
! @arch gfx90a
! @opt 2
! @exit nonzero
program generic_kernel
  use iso_c_binding
  implicit none
  interface
    integer(c_int) function alarm(seconds) bind(c)
      import
      integer(c_int), value :: seconds
    end function
  end interface
  integer :: i, rounds, total
#ifdef UNMENDED
  ! The kernel may never end.
  i = alarm(3)
#endif
  !$omp target map(from:rounds)
  total = 0
  rounds = 0
  do while (total < 20000 .and. rounds < 10)
    !$omp parallel do reduction(+:total)
    do i = 1, 100
      total = total + i
    end do
    rounds = rounds + 1
  end do
  !$omp end target
  if (rounds /= 4) error stop 'wrong count'
end program
