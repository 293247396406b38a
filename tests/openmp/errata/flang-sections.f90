! `sections` does not compile.
! @variant unmended
! @arch gfx90a
! @opt 2
! @link-error error
program two_sections
  implicit none
  integer :: values(2)
  !$omp target map(values)
  !$omp parallel sections
  !$omp section
  values(1) = 1
  !$omp section
  values(2) = 2
  !$omp end parallel sections
  !$omp end target
  if (any(values /= [1, 2])) error stop 'wrong values'
end program
