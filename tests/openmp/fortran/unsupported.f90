! A routine that the device does not have is a link error that names it.
! @opt 0
! @link-error _FortranAioBeginExternalFormattedOutput
program unsupported
  !$omp target
  write (*, '(i4)') 1
  !$omp end target
end program
