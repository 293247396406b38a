// Uses of locks that could never finish, or that assertions catch, stop the kernel with the reason.
// @flags -fopenmp-target-debug=1
// @exit 1
// @variant same-wave
// @args 0
// @stderr the lock's owner is another lane of this wave
// @stderr use `critical`, or `omp_test_lock`
// @variant same-thread
// @args 1
// @stderr this thread set a simple lock that it already owns
// @variant not-the-owner
// @args 2
// @env LIBOMPTARGET_DEVICE_RTL_DEBUG=1
// @stderr a lock was unset by a thread that does not own it
// @variant destroyed-while-set
// @args 3
// @env LIBOMPTARGET_DEVICE_RTL_DEBUG=1
// @stderr a lock was destroyed while it was set
#include "conformance.h"

int main(int argc, char **argv) {
  int fault = atoi(argv[1]);
  omp_lock_t lock;
#pragma omp target parallel num_threads(2) map(alloc : lock)
  {
#pragma omp single
    omp_init_lock(&lock);
    if (fault == 0 || omp_get_thread_num() == 0) omp_set_lock(&lock);
#pragma omp barrier
    if (fault == 1 && omp_get_thread_num() == 0) omp_set_lock(&lock);
    if (fault == 2 && omp_get_thread_num() == 1) omp_unset_lock(&lock);
    if (fault == 3) omp_destroy_lock(&lock);
  }
  return finish();
}
