! Output to units keeps its order with the host's, and each thread's statements stay whole.
! @stdout host, device  1.50, host
! @stdout  &GROUP N= 70/
! @stdout same  7
! @stdout same  7
! @stdout same  7
! @stdout last
program units
  implicit none
  integer, parameter :: threads = 70
  integer :: text, raw, direct, i, n, status, got(threads), counts(threads)
  integer, allocatable :: held(:)
  character(8) :: own, labels(threads)
  character(40) :: message
  real :: x
  namelist /group/ n

  n = threads
  open (newunit=text, status='scratch')
  open (newunit=raw, status='scratch', form='unformatted', access='stream')
  open (newunit=direct, status='scratch', form='formatted', access='direct', recl=4)
  write (*, '(a)', advance='no') 'host, '
  !$omp target map(from: status, message)
  write (*, '(a,f6.2)', advance='no') 'device', 1.5
  write (raw, pos=5) 2.5, n
  write (direct, '(i4)', rec=3) n
  flush (direct)
  write (raw, *, iostat=status, iomsg=message) n
  !$omp end target
  print '(a)', ', host'
  if (status <= 0 .or. index(message, 'ormatted') == 0) error stop 'no error for the wrong form'
  read (raw, pos=5) x, i
  read (direct, '(i4)', rec=3) status
  if (x /= 2.5 .or. i /= n .or. status /= n) error stop 'a record is wrong'
  !$omp target
  write (int(n, 8) - 64, group)
  !$omp end target

  !$omp target teams distribute parallel do num_teams(2) private(own, held)
  do i = 1, threads
    if (mod(i, 20) == 0) print '(a,i3)', 'same', 7
    allocate (held(i), source=i)
    write (text, '(*(i3))') i, held
    deallocate (held)
    write (own, '(a,i0)') 'n ', i
    read (own(2:), *) got(i)
    labels(i) = own
  end do
  print '(a)', 'last'
  if (any(got /= [(i, i = 1, n)]) .or. labels(12) /= 'n 12') error stop 'a string is wrong'
  rewind (text)
  counts = 0
  do n = 1, threads
    read (text, *) i, got(:i)
    if (all(got(:i) == i)) counts(i) = counts(i) + 1
  end do
  if (any(counts /= 1)) error stop 'a line is wrong'
end program
