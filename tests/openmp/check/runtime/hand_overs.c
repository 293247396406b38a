// A wave reads what another wave of its team wrote, with no barrier between: in a doacross loop, in `ordered` regions
// and after an event. Only a team that is split over two compute units needs the acquires.
// Guards workshare/doacross.rs: replace post wait
// Guards workshare/dispatch.rs: begin pass_turn take_turn
// Guards task/event.rs: fulfil wait
// @run --check
// @flags -Xarch_device -mno-cumode
// @arch gfx1100
// @opt 0
#include "conformance.h"

enum { THREADS = 64, STEPS = 2 * THREADS };

#pragma omp begin declare target
static int cells[STEPS], visits[THREADS];
static omp_event_handle_t shared_event;

// Lets the other wave run ahead.
static void linger(void) {
  for (int turn = 0; turn < 500; turn++) __asm__ volatile("");
}
#pragma omp end declare target

int main(void) {
#pragma omp target parallel num_threads(THREADS)
  {
#pragma omp for ordered(1) schedule(static, 1) nowait
    for (int i = 1; i <= 8; i++) {
      // The first wave must not free the loop's flags while the second needs them.
      if (i == 8) linger();
#pragma omp ordered depend(sink : i - 1)
      cells[i] = cells[i - 1] + 1;
      CHECK(cells[i] == i);
#pragma omp ordered depend(source)
    }
  }

#pragma omp target parallel num_threads(THREADS)
  {
    // The second wave is still in this loop when the first comes to the next.
#pragma omp for schedule(dynamic) nowait
    for (int i = 0; i < THREADS; i++) {
      if (i == THREADS - 1) linger();
      CHECK(i < THREADS && visits[i]++ == 0);
    }
#pragma omp for ordered schedule(static, 1)
    for (int i = 1; i < STEPS; i++) {
#pragma omp ordered
      cells[i] = cells[i - 1] + 2;
    }
    CHECK(cells[STEPS - 1] == 2 * (STEPS - 1));
  }

#pragma omp target parallel num_threads(THREADS)
  {
#pragma omp single
    {
      omp_event_handle_t event;
#pragma omp task detach(event)
      CHECK(cells[0] == 0);
      shared_event = event;
    }
    if (omp_get_thread_num() == THREADS - 1) {
      omp_event_handle_t event = shared_event;
      cells[0] = 7;
      omp_fulfill_event(event);
    }
#pragma omp masked
    {
#pragma omp taskwait
      CHECK(cells[0] == 7);
    }
  }
  return finish();
}
