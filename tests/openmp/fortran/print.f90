! List-directed output of each type, from one thread and from many.
! @opt 2
! @stdout  1 -20 9000000000 7 ab T 1.5 .1 1.E+06 (1.,-2.5) (1.E-05,0.)
! @stdout  1 2 3 .5 .25 T F onetwo (0.,1.)
! @stdout  1000000 2000000 3000000 4000000 5000000 6000000 7000000 8000000 9000000
! @stdout  10000000
! @stdout  the same from each thread 2.5
! @stdout  the same from each thread 2.5
! @stdout  the same from each thread 2.5
! @stderr  to the error unit 42
program list_output
  implicit none
  integer :: i, numbers(3)
  real(8) :: halves(2)
  logical :: flags(2)
  character(len=3) :: words(2)
  complex :: units(1)

  numbers = [1, 2, 3]
  halves = [0.5, 0.25]
  flags = [.true., .false.]
  words = ['one', 'two']
  units = (0, 1)
  !$omp target
  print *, 1_1, -20_2, 9000000000_8, 7, 'a', 'b', .true., 1.5, 0.1d0, 1e6, (1.0, -2.5), (1d-5, 0d0)
  print *, numbers, halves, flags, words, units
  print *, (i * 1000000, i = 1, 10)
  write (0, *) 'to the error unit', 42
  !$omp end target
  !$omp target teams distribute parallel do
  do i = 1, 3
    print *, 'the same from each thread', 2.5
  end do
end program
