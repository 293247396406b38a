// A dot product in four steps, from a plain loop to a reduction. docs/tutorial.md follows them.
//
//   gcnrt cc -O2 -g -DSTEP=2 dot.c -o dot && gcnrt run --check ./dot
//
// Step 2 has a data race, on purpose.
#include <stdio.h>

#ifndef STEP
#define STEP 4
#endif

enum { N = 100000 };

static long dot(const int *x, const int *y, int n) {
  long sum = 0;
#if STEP == 1 // On the host.
  for (int i = 0; i < n; i++)
    sum += x[i] * y[i];
#elif STEP == 2 // On the device, and wrong: all threads update `sum` at once.
#pragma omp target teams distribute parallel for map(to : x[:n], y[:n]) map(tofrom : sum)
  for (int i = 0; i < n; i++)
    sum += x[i] * y[i];
#elif STEP == 3 // Right, but every iteration goes to the one `sum`.
#pragma omp target teams distribute parallel for map(to : x[:n], y[:n]) map(tofrom : sum)
  for (int i = 0; i < n; i++) {
#pragma omp atomic
    sum += x[i] * y[i];
  }
#else // Each thread has a `sum` of its own, and they are added at the end.
#pragma omp target teams distribute parallel for map(to : x[:n], y[:n]) reduction(+ : sum)
  for (int i = 0; i < n; i++)
    sum += x[i] * y[i];
#endif
  return sum;
}

int main(void) {
  static int x[N], y[N];
  for (int i = 0; i < N; i++)
    x[i] = i % 10, y[i] = 2;
  printf("%ld\n", dot(x, y, N));
}
