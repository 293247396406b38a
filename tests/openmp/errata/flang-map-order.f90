! A variable is copied although `alloc` comes before `to` and after `from`.
! @variant mended
! @variant unmended
! @flags --disable-pass=flang-map-order
! @arch gfx90a
! @opt 2
! @exit nonzero
program map_order
  implicit none
  integer :: given(50), taken(50)
  given = 7
  taken = 0
  !$omp target map(alloc: given) map(to: given) map(from: taken) map(alloc: taken)
  taken = given + 1
  !$omp end target
  if (any(taken /= 8)) error stop 'nothing was copied'
end program
