// A wait for a detached task lasts until another wave fulfils its event, and fails if none can.
// @variant fulfilled
// @variant never
// @args never
// @opt 2
// @exit 1
// @simulator-only only the simulator sees that no wave can go on
// @stderr deadlock: every wave of the team waits
// @variant no-other-wave
// @args no other
// @opt 2
// @exit 1
// @stderr a detached task's event is still open
#include "conformance.h"

int main(int argc, char **argv) {
  omp_event_handle_t shared_event;
  int data = 0;
#pragma omp target parallel num_threads(argc > 2 ? 8 : 128) map(shared_event, data)
  {
#pragma omp single
    {
      omp_event_handle_t event;
#pragma omp task detach(event)
      CHECK(data == 0);
      shared_event = event;
    }
    if (omp_get_thread_num() == 100 && argc == 1) data = 7, omp_fulfill_event(shared_event);
#pragma omp masked
    {
#pragma omp taskwait
      CHECK(data == 7);
    }
  }
  return finish();
}
