// Every schedule runs each iteration once and sets `lastprivate`, for each type of counter.
// @variant int
// @flags -DCOUNTER=int
// @variant unsigned
// @flags -DCOUNTER=unsigned
// @variant long
// @flags -DCOUNTER=long
// @variant unsigned-long
// @flags -DCOUNTER=size_t
#include "conformance.h"
#include <limits>

enum { THREADS = 100, MOST = 1500 };
using Counter = COUNTER;
// The loops end at the last value of their type.
constexpr Counter END = std::numeric_limits<Counter>::max();

struct Record {
  int visits[MOST], owner[MOST];
};

#pragma omp begin declare target
Counter last;
#pragma omp end declare target

#define PRAGMA(...) _Pragma(#__VA_ARGS__)
#define LOOP(...)                                                          \
  PRAGMA(omp for schedule(__VA_ARGS__) lastprivate(last))                  \
  for (Counter i = END - n; i < END; i++) {                                \
    record.visits[END - 1 - i]++;                                          \
    record.owner[i - (END - n)] = omp_get_thread_num();                    \
    last = i;                                                              \
  }                                                                        \
  break

enum Schedule { STATIC, ONE, CHUNKED, SIMD, DYNAMIC, DYNAMIC_CHUNKED, GUIDED, GUIDED_CHUNKED, AUTO, RUNTIME };

static void run(Schedule schedule, Counter n, int chunk, Record &record) {
  switch (schedule) {
  case STATIC: LOOP(static);
  case ONE: LOOP(static, 1);
  case CHUNKED: LOOP(static, chunk);
  case SIMD: LOOP(simd : static, chunk);
  case DYNAMIC: LOOP(dynamic);
  case DYNAMIC_CHUNKED: LOOP(monotonic : dynamic, chunk);
  case GUIDED: LOOP(guided);
  case GUIDED_CHUNKED: LOOP(guided, chunk);
  case AUTO: LOOP(auto);
  case RUNTIME: LOOP(runtime);
  }
}

static void check(Schedule schedule, int n, int chunk, omp_sched_t kind = omp_sched_static) {
  Record record = {};
  last = 0;
#pragma omp target parallel num_threads(THREADS) map(record) map(always, tofrom : last)
  {
    omp_set_schedule(kind, chunk);
    run(schedule, n, chunk, record);
  }
  CHECK(last == (n ? END - 1 : 0));
  bool is_static = schedule == CHUNKED || (schedule == RUNTIME && kind == omp_sched_static);
  for (int i = 0; i < MOST; i++) CHECK(record.visits[i] == (i < n));
  for (int i = 0; i < n; i++) {
    if (is_static) CHECK(record.owner[i] == i / chunk % THREADS);
    if (schedule == STATIC) CHECK(i == 0 || record.owner[i] - record.owner[i - 1] <= 1u);
    if (schedule == DYNAMIC_CHUNKED) CHECK(record.owner[i] == record.owner[i - i % chunk]);
    if (schedule == GUIDED_CHUNKED && i < chunk) CHECK(record.owner[i] == record.owner[0]);
  }
}

int main() {
  for (int n : (int[]){0, 1, 99, MOST}) {
    for (int schedule = STATIC; schedule < RUNTIME; schedule++) check(Schedule(schedule), n, 7);
    for (auto kind : (omp_sched_t[]){omp_sched_static, omp_sched_dynamic, omp_sched_guided, omp_sched_auto})
      check(RUNTIME, n, 3, kind);
    for (auto schedule : (Schedule[]){CHUNKED, DYNAMIC_CHUNKED, GUIDED_CHUNKED})
      check(schedule, n, std::numeric_limits<int>::max());

    int team_of[MOST] = {}, visits[MOST] = {};
#pragma omp target teams distribute num_teams(7) dist_schedule(static, 5) map(team_of, visits)
    for (Counter i = END - n; i < END; i++) team_of[i - (END - n)] = omp_get_team_num(), visits[END - 1 - i]++;
#pragma omp target teams distribute num_teams(7) map(visits)
    for (Counter i = END - n; i < END; i++) visits[END - 1 - i]++;
#pragma omp target teams distribute parallel for num_teams(3) schedule(guided) map(visits)
    for (Counter i = END - n; i < END; i++) visits[END - 1 - i]++;
    for (int i = 0; i < n; i++) CHECK(visits[i] == 3 && team_of[i] == i / 5 % 7);
  }
  return finish();
}
