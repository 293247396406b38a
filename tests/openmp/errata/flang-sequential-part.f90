! Each team's sequential part shares its variables with a region.
! @variant mended
! @variant unmended
! @flags --disable-pass=flang-sequential-part
! @arch gfx90a
! @opt 2
! @exit 1
! @stderr wrong sums
program sequential_part
  implicit none
  integer :: i, k, total, sums(4), row(100)
  !$omp target teams distribute private(total, row) map(from:sums)
  do k = 1, 4
    total = 0
    !$omp parallel do reduction(+:total)
    do i = 1, 100
      row(i) = k
      total = total + i
    end do
    sums(k) = total + row(100)
  end do
  if (any(sums /= [5051, 5052, 5053, 5054])) error stop 'wrong sums'
end program
