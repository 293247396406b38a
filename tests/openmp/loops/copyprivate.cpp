// `copyprivate` of scalars, an array and an object with its own assignment, all on a thread's stack.
#include "conformance.h"

struct Counted {
  int value = 0, assignments = 0;
  Counted &operator=(const Counted &other) {
    value = other.value;
    assignments++;
    return *this;
  }
};

static void region() {
  for (int round = 1; round <= 3; round++) {
    char small = 0;
    double array[50] = {};
    Counted object;
    bool source = false;
#pragma omp single copyprivate(small, array, object)
    {
      source = true, small = round, object.value = 7 * round;
      for (int i = 0; i < 50; i++) array[i] = round + 0.5 * i;
    }
    CHECK(small == round && object.value == 7 * round && object.assignments == !source);
    for (int i = 0; i < 50; i++) CHECK(array[i] == round + 0.5 * i);
  }
}

int main() {
#pragma omp target teams num_teams(3) thread_limit(200)
#pragma omp parallel
  region();
#pragma omp target thread_limit(256)
  {
    keep_generic_mode();
    region();
#pragma omp parallel num_threads(100)
    region();
  }
  return finish();
}
