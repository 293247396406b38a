! Each MPI rank counts the primes in its share of a range, on a device of its own.
!
!   OMPI_FC=gcnrt-flang mpifort -O2 primes.f90 -o primes
!   mpirun -n 2 gcnrt run --devices 2 ./primes
program primes
  use omp_lib
  implicit none
  ! `use mpi` needs an MPI that was built with flang. These parts of Open MPI's mpif.h do not.
  include 'mpif-config.h'
  include 'mpif-constants.h'
  include 'mpif-handles.h'
  integer, parameter :: limit = 100000
  integer :: rank, ranks, status, device, n, factor, found, total

  call mpi_init(status)
  call mpi_comm_rank(mpi_comm_world, rank, status)
  call mpi_comm_size(mpi_comm_world, ranks, status)
  device = mod(rank, omp_get_num_devices())

  found = 0
  !$omp target teams distribute parallel do device(device) private(factor) reduction(+: found)
  do n = max(2, limit * rank / ranks), limit * (rank + 1) / ranks - 1
    factor = 2
    do while (factor**2 <= n .and. mod(n, factor) /= 0)
      factor = factor + 1
    end do
    if (factor**2 > n) found = found + 1
  end do
  print '(3(a, i0), a)', 'Rank ', rank, ' found ', found, ' on device ', device, '.'

  call mpi_reduce(found, total, 1, mpi_integer, mpi_sum, 0, mpi_comm_world, status)
  if (rank == 0) print '(2(a, i0), a)', 'There are ', total, ' primes below ', limit, '.'
  call mpi_finalize(status)
end program primes
