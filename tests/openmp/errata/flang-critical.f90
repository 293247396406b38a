! All threads of several teams count in `critical` regions, with a name and without.
! @variant mended
! @variant unmended
! @flags --disable-pass=flang-critical
! @arch gfx90a
! @opt 2
! @exit nonzero
program flang_critical
  implicit none
  integer :: i, total, evens
  total = 0
  evens = 0
  !$omp target teams distribute parallel do map(total, evens)
  do i = 1, 300
    !$omp critical
    total = total + i
    !$omp end critical
    if (mod(i, 2) == 0) then
      !$omp critical (pairs)
      evens = evens + 1
      !$omp end critical (pairs)
    end if
  end do
  if (total /= 45150 .or. evens /= 150) error stop 'wrong counts'
end program
