// `ordered` regions run in the order of their iterations, with 256 threads and in a nested region.
#include "conformance.h"

enum { N = 600 };
struct Log {
  int length, entry[N];
};

#define PRAGMA(...) _Pragma(#__VA_ARGS__)
// Every third iteration has no ordered region.
#define LOOP(Counter, ...)                        \
  PRAGMA(omp for ordered schedule(__VA_ARGS__))   \
  for (Counter i = 0; i < n; i++)                 \
    if (i % 3 != 2) {                             \
      PRAGMA(omp ordered)                         \
      log.entry[log.length++] = i;                \
    }                                             \
  break

static void run(int schedule, int n, Log &log) {
  switch (schedule) {
  case 0: LOOP(int, static);
  case 1: LOOP(unsigned, static, 1);
  case 2: LOOP(long, dynamic, 2);
  case 3: LOOP(size_t, guided);
  case 4: LOOP(int, runtime);
  }
}

static void verify(Log &log) {
  CHECK(log.length == N / 3 * 2);
  for (int i = 0; i < log.length; i++) CHECK(log.entry[i] == i + i / 2);
  log.length = 0;
}

int main() {
  Log log = {};
  for (int schedule = 0; schedule < 5; schedule++) {
#pragma omp target parallel num_threads(256) map(log)
    run(schedule, N, log);
    verify(log);
#pragma omp target thread_limit(256) map(log)
    {
      keep_generic_mode();
#pragma omp parallel num_threads(70)
      run(schedule, N, log);
    }
    verify(log);
#pragma omp target parallel num_threads(64) map(log)
    if (omp_get_thread_num() == 9) {
#pragma omp parallel
      run(schedule, N, log);
    }
    verify(log);
  }
  return finish();
}
