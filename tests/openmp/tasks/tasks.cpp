// Tasks: data sharing, dependences, `final`, `untied`, `if(0)`, `detach`, and regions inside them.
#include "conformance.h"

// Counts its live copies.
struct Tracked {
  int *live;
  Tracked(int *live) : live(live) { ++*live; }
  Tracked(const Tracked &other) : live(other.live) { ++*live; }
  ~Tracked() { --*live; }
};

static int fibonacci(int n) {
  if (n < 2) return n;
  int a, b;
#pragma omp task shared(a)
  a = fibonacci(n - 1);
#pragma omp task shared(b) priority(2) affinity(b)
  b = fibonacci(n - 2);
#pragma omp taskwait
  return a + b;
}

static void exercise(int no) {
  int me = omp_get_thread_num(), level = omp_get_level(), x = 1, copy = me, live = 0;
  CHECK(fibonacci(3 + me % 3) == 2 + me % 3 + (me % 3 == 2));

#pragma omp task shared(x) firstprivate(copy) depend(out : x)
  x = 10 + copy++;
#pragma omp task shared(x) depend(inout : x) untied
  {
    x *= 2;
#pragma omp taskyield
    x += 1;
  }
#pragma omp task shared(x) depend(inout : x) untied if (no)
  {
#pragma omp taskyield
    x *= 3;
  }
#pragma omp taskwait depend(in : x)
  CHECK(x == 63 + 6 * me && copy == me);

  {
    Tracked object(&live);
#pragma omp taskgroup
#pragma omp task firstprivate(object) final(me % 2)
    {
      CHECK(*object.live == 2 && omp_in_explicit_task() && omp_in_final() == me % 2);
#pragma omp task
      CHECK(omp_in_final() == me % 2 && omp_get_thread_num() == me);
#pragma omp parallel
      CHECK(!omp_in_explicit_task() && !omp_in_final() && omp_get_level() == level + 1);
    }
    CHECK(live == 1 && !omp_in_explicit_task() && !omp_in_final() && omp_get_max_task_priority() == 0);
  }

  omp_event_handle_t event;
#pragma omp task shared(x) detach(event) depend(out : x)
  x = 5;
#pragma omp task shared(x)
  x++, omp_fulfill_event(event);
#pragma omp task shared(x) depend(in : x)
  CHECK(x == 6);
#pragma omp taskwait
}

int main(int argc, char **) {
#pragma omp target
  exercise(argc - 1);
#pragma omp target teams num_teams(2) thread_limit(70)
#pragma omp parallel
  exercise(argc - 1);
  return finish();
}
