// A combined `target` loop hands its last value to a reference, a member's local and a `static`.
// @not-with --disable-pass=all
#include "conformance.h"

template <class T> void count_to(T &last, int count) {
#pragma omp target teams distribute parallel for lastprivate(last)
  for (int i = 1; i <= count; i++) last = i;
}

struct Counter {
  int reached;
  Counter(int count) {
    static int last;
#pragma omp target parallel for lastprivate(last)
    for (int i = 1; i <= count; i++) last = i;
    reached = last;
  }
};

int main(int argc, char **) {
  int whole = 0;
  float real = 0;
  count_to(whole, 300 * argc);
  // What is on the device already comes back when it leaves.
#pragma omp target data map(real)
  count_to(real, 200 * argc);
  CHECK(whole == 300 && real == 200 && Counter(100 * argc).reached == 100);
  return finish();
}
