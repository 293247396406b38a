! A checked run names a variable that is mapped without a clause.
! @flags -g
! @run --check
! @exit 1
! @variant mended
! @stderr `samples(2)`
! @variant unmended
! @flags --disable-pass=flang-map-names
! @arch gfx90a
! @opt 2
! @stderr data race
! @stderr-lacks `samples
program map_names
  implicit none
  integer :: samples(4)
  samples = 1
  !$omp target nowait
  samples(2) = 2
  !$omp end target
  !$omp target nowait
  samples(2) = 3
  !$omp end target
  !$omp taskwait
end program
