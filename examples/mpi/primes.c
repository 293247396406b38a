// Counts the primes below a limit. Each MPI rank tests its share of the numbers on its own device.
//
//   OMPI_CC=gcnrt-clang mpicc -O2 primes.c -o primes
//   mpirun -n 2 gcnrt run --devices 2 ./primes
//
// On a machine with a GPU for each rank, leave out `--devices`.
#include <mpi.h>
#include <omp.h>
#include <stdio.h>

enum { LIMIT = 100000 };

static int is_prime(unsigned n) {
  for (unsigned divisor = 2; divisor * divisor <= n; divisor++)
    if (n % divisor == 0) return 0;
  return n >= 2;
}

// Ranks on one machine take its devices in turn.
static int own_device(void) {
  MPI_Comm machine;
  int position, devices = omp_get_num_devices();
  MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine);
  MPI_Comm_rank(machine, &position);
  MPI_Comm_free(&machine);
  if (devices == 0) {
    fputs("there is no device\n", stderr);
    MPI_Abort(MPI_COMM_WORLD, 1);
  }
  return position % devices;
}

int main(int argc, char **argv) {
  int rank, ranks;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  omp_set_default_device(own_device());

  int first = (long)LIMIT * rank / ranks, end = (long)LIMIT * (rank + 1) / ranks;
  int count = 0, device = 0, total;
#pragma omp target teams distribute parallel for reduction(+ : count) reduction(max : device)
  for (int n = first; n < end; n++) {
    count += is_prime(n);
    device = omp_get_device_num();
  }
  printf("Rank %d found %d on device %d.\n", rank, count, device);

  MPI_Reduce(&count, &total, 1, MPI_INT, MPI_SUM, 0, MPI_COMM_WORLD);
  if (rank == 0) printf("There are %d primes below %d.\n", total, LIMIT);
  return MPI_Finalize();
}
