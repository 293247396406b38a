// As many teams as the argument says, with no array: prints the seconds that they took, and the process's peak KiB.
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>

enum { THREADS = 256, STEPS = 100 };

int main(int argc, char **argv) {
  int teams = argc > 1 ? atoi(argv[1]) : 1, started = 0;
#pragma omp target // Loads the image.
  {}
  double start = omp_get_wtime();
#pragma omp target teams distribute parallel for num_teams(teams) thread_limit(THREADS) map(started)
  for (int item = 0; item < teams * THREADS; item++) {
    // This never reaches zero, which the compiler does not know.
    unsigned state = item + 1;
    for (int step = 0; step < STEPS; step++) state = (state ^ state >> 7) * 0x9e3779b9;
    if (state == 0 || omp_get_thread_num() == 0) __atomic_fetch_add(&started, 1, __ATOMIC_RELAXED);
  }
  double seconds = omp_get_wtime() - start;
  struct rusage usage;
  getrusage(RUSAGE_SELF, &usage);
  printf("%f %ld\n", seconds, usage.ru_maxrss);
  return started != teams;
}
