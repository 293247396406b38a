program compare
  use cases
  use results
  implicit none
  type(record), save :: host, device
  integer :: i, one, reported
  real(8) :: want, got
  logical :: same

  one = 1 + command_argument_count()
  host%count = 0
  device%count = 0
  call exercise(host, one)
  !$omp target map(tofrom: device) map(to: one)
  call exercise(device, one)
  !$omp end target
  reported = 0
  do i = 1, min(host%count, device%count)
    want = host%values(i)
    got = device%values(i)
    if (host%lines(i) /= device%lines(i)) then
      print *, 'line', min(host%lines(i), device%lines(i)), 'gives another number of values on the device'
      error stop 1
    end if
    same = want == got .or. (want /= want .and. got /= got)
    if (abs(want) <= huge(want)) same = same .or. abs(want - got) <= host%errors(i) * abs(want)
    if (.not. same .and. host%lines(i) /= reported) then
      print *, 'line', host%lines(i), 'gives', want, 'on the host and', got, 'on the device'
      reported = host%lines(i)
    end if
  end do
  if (reported /= 0 .or. host%count /= device%count .or. host%count == 0) error stop 1
end program
