! Where there is no GPU, a program runs on the host. It starts itself again without the simulator.
! @arch gfx90a
! @opt 2
! @no-rocm there is always a device there
! @no-check the second run is not simulated
! @variant mended
! @variant unmended
! @flags --disable-pass=deviceless-callback
! @exit nonzero
program deviceless_callback
  implicit none
  character(4096) :: own
  integer :: answer, status, started
  answer = 0
  !$omp target map(answer)
  answer = 42
  !$omp end target
  if (answer /= 42) error stop 'another answer'
  if (command_argument_count() == 0) then
    call get_command_argument(0, own)
    status = 1
    call execute_command_line('env -i ROCR_VISIBLE_DEVICES= "' // trim(own) // '" again', exitstat=status, cmdstat=started)
    if (status /= 0) error stop 'it fails without a device'
  end if
end program
