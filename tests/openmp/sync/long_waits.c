// A right program may wait for any time: for an event, for a lock, or for output that is blocked. Only with assertions
// on does a wait time out.
// @opt 2
// @flags -fopenmp-target-debug=1
// @variant patient
// @variant event
// @args event
// @env LIBOMPTARGET_DEVICE_RTL_DEBUG=1
// @exit 1
// @stderr a detached task's event is still open
// @variant lock
// @args lock
// @env LIBOMPTARGET_DEVICE_RTL_DEBUG=1
// @exit 1
// @stderr a lock has had the same owner for 30 seconds
#include "conformance.h"
#include <pthread.h>
#include <stdint.h>
#include <unistd.h>

#pragma omp begin declare target
// Makes the runtime take a millisecond for a second.
static void hurry(void) {
#ifdef __AMDGPU__
  extern uint64_t __omp_rtl_device_environment[];
  __omp_rtl_device_environment[2] /= 1000;
#endif
}

static void take_minutes(void) {
  for (double start = omp_get_wtime(); omp_get_wtime() < start + 200;) {}
}
#pragma omp end declare target

static void wait_for_an_event(void) {
  omp_event_handle_t shared_event;
  int data = 0;
#pragma omp target parallel num_threads(128) map(shared_event, data)
  {
#pragma omp single
    {
      omp_event_handle_t event;
#pragma omp task detach(event)
      CHECK(data == 0);
      shared_event = event;
    }
    if (omp_get_thread_num() == 100) take_minutes(), data = 7, omp_fulfill_event(shared_event);
#pragma omp masked
    {
#pragma omp taskwait
      CHECK(data == 7);
    }
  }
}

static void wait_for_a_lock(void) {
  omp_lock_t lock;
  int turns = 0;
#pragma omp target parallel num_threads(128) map(alloc : lock) map(turns)
  {
#pragma omp single
    omp_init_lock(&lock);
    if (omp_get_thread_num() % 100 == 0) {
      omp_set_lock(&lock);
      if (turns++ == 0) take_minutes();
      omp_unset_lock(&lock);
    }
  }
  CHECK(turns == 2);
}

static void *block_output(void *is_blocked) {
  flockfile(stdout);
  __atomic_store_n((int *)is_blocked, 1, __ATOMIC_RELEASE);
  usleep(300000);
  funlockfile(stdout);
  return 0;
}

static void wait_for_output(void) {
  pthread_t pager;
  int is_blocked = 0;
  pthread_create(&pager, 0, block_output, &is_blocked);
  while (!__atomic_load_n(&is_blocked, __ATOMIC_ACQUIRE)) {}
#pragma omp target
  CHECK(puts("late") >= 0);
  pthread_join(pager, 0);
}

int main(int argc, char **argv) {
  // The first call has a limit, and so comes while the clock is still right.
#pragma omp target
  puts("early"), hurry();
  char only = argc > 1 ? argv[1][0] : 0;
  if (only != 'l') wait_for_an_event();
  if (only != 'e') wait_for_a_lock();
  wait_for_output();
  return finish();
}
