! `error stop` in a region names its place.
! @exit 7
! @variant mended
! @stderr Fortran ERROR STOP at
! @stderr flang-stop-lines.f90:18
! @variant unmended
! @flags --disable-pass=flang-stop-lines
! @arch gfx90a
! @opt 2
! @stderr Fortran ERROR STOP: code 7
program stop_lines
  implicit none
  integer :: arguments
  arguments = command_argument_count()
  !$omp target
  if (arguments > 0) error stop 'there are no arguments'
  if (arguments == 0) then
    error stop 7
  end if
  !$omp end target
end program
