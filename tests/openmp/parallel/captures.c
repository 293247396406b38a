// Regions that capture 32 variables, one more, and 200, in both modes and nested.
#include "conformance.h"

#define EIGHT(do, p) do(p##0) do(p##1) do(p##2) do(p##3) do(p##4) do(p##5) do(p##6) do(p##7)
#define THIRTY_TWO(do) EIGHT(do, 1) EIGHT(do, 2) EIGHT(do, 3) EIGHT(do, 4)
#define THIRTY_THREE(do) THIRTY_TWO(do) do(50)
#define FORTY(do, p) EIGHT(do, p##1) EIGHT(do, p##2) EIGHT(do, p##3) EIGHT(do, p##4) EIGHT(do, p##5)
#define TWO_HUNDRED(do) FORTY(do, 1) FORTY(do, 2) FORTY(do, 3) FORTY(do, 4) FORTY(do, 5)

// Both halves of each word matter.
#define VALUE(n) (n * 0x100000001L)
#define DECLARE(n) long v##n = VALUE(n) * argc;
#define INTACT(n) &&v##n == VALUE(n)

#pragma omp begin declare target
int runs;
#pragma omp end declare target

#define REGION(EACH) {CHECK(1 EACH(INTACT)); __atomic_fetch_add(&runs, 1, __ATOMIC_RELAXED);}

static void sequential(int argc) {
  THIRTY_THREE(DECLARE)
#pragma omp parallel num_threads(70)
  REGION(THIRTY_TWO)
#pragma omp parallel num_threads(70)
  REGION(THIRTY_THREE)
}

int main(int argc, char **argv) {
  TWO_HUNDRED(DECLARE)
#pragma omp target parallel num_threads(70)
  REGION(TWO_HUNDRED)

#pragma omp target thread_limit(256)
  {
    keep_generic_mode();
    sequential(argc);
#pragma omp parallel num_threads(70)
    REGION(TWO_HUNDRED)
  }

#pragma omp target parallel num_threads(5)
  sequential(argc);

#pragma omp target update from(runs)
  CHECK(runs == 70 + 3 * 70 + 2 * 5);
  return finish();
}
