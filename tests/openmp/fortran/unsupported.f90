! A routine that the device does not have is a link error that names it.
! @opt 0
! @link-error _FortranAioBeginOpenUnit
program unsupported
  !$omp target
  open (10)
  !$omp end target
end program
