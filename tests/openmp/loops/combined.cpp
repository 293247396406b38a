// Combined loops keep their meaning when the passes make them leaner.
// @not-with --disable-pass=all
#include "conformance.h"
#include <initializer_list>
#include <limits>

#define PRAGMA(...) _Pragma(#__VA_ARGS__)
#define LOOP(...) PRAGMA(omp target teams distribute parallel for __VA_ARGS__)
enum { N = 1000 };
static int team[N], thread[N], visits[N];

static void each_was_visited_once(int count) {
  for (int i = 0; i < N; i++) CHECK(visits[i] == (i < count)), visits[i] = 0;
}

// The grid is larger than the room above the loop's end.
template <class T> void ends_at_the_limit(int count) {
  T end = std::numeric_limits<T>::max(), first = end - count, last = 0;
  LOOP(num_teams(7) thread_limit(100) map(visits, last) lastprivate(last))
  for (T i = first; i < end; i++) visits[i - first]++, last = i;
  each_was_visited_once(count);
  CHECK(last == end - 1);
}

static void collapses(int rows, int columns, int layers) {
  long sum = 0;
  LOOP(collapse(3) num_teams(3) map(visits) reduction(+ : sum))
  for (int i = rows; i > 0; i--)
    for (long j = -4; j < 3 * columns - 4; j += 3)
      for (unsigned k = 0; k < layers; k++) visits[((i - 1) * columns + (j + 4) / 3) * layers + k]++, sum++;
  each_was_visited_once(rows * columns * layers);
  CHECK(sum == rows * columns * layers);
}

static void keeps_an_explicit_mapping(int count) {
  LOOP(num_teams(3) num_threads(5) dist_schedule(static, 20) schedule(static, 2) map(team, thread))
  for (int i = 0; i < count; i++) team[i] = omp_get_team_num(), thread[i] = omp_get_thread_num();
  for (int i = 0; i < count; i++) CHECK(team[i] == i / 20 % 3 && thread[i] == i % 20 / 2 % 5);

  LOOP(num_teams(3) num_threads(5) map(visits, thread))
  for (int i = 0; i < count; i++) visits[i]++, thread[i] = omp_get_num_threads();
  each_was_visited_once(count);
  for (int i = 0; i < count; i++) CHECK(thread[i] == 5);
}

static void gives_every_team_work(int count) {
  LOOP(map(team, thread))
  for (int i = 0; i < count; i++) team[i] = omp_get_team_num(), thread[i] = omp_get_num_teams();
  CHECK(team[count - 1] == thread[0] - 1);
}

int main(int argc, char **) {
  for (int count : {argc, 699, 700, 701}) {
    ends_at_the_limit<int>(count);
    ends_at_the_limit<unsigned>(count);
    ends_at_the_limit<long>(count);
    ends_at_the_limit<unsigned long>(count);
  }
  collapses(argc, argc, argc);
  collapses(7, 11, 12);
  collapses(5, 0, 3);
  collapses(N, argc, argc);
  keeps_an_explicit_mapping(N - argc);
  gives_every_team_work(N - argc);
  return finish();
}
