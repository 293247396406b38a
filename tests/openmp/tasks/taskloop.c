// `taskloop` makes the tasks that its clauses ask for, and task reductions add up.
// @flags -fopenmp-version=60
#include "conformance.h"

enum { N = 103 };

#define PRAGMA(...) _Pragma(#__VA_ARGS__)
// Each task has its own `fresh`, so the first iteration of each counts it.
#define TASKS(expected, ...)                                                                    \
  sum = tasks = 0, last = -1;                                                                   \
  PRAGMA(omp taskloop firstprivate(fresh) lastprivate(last) reduction(+ : sum, tasks) __VA_ARGS__) \
  for (int i = 3 * n; i > 0; i -= 3) sum += i, tasks += fresh, fresh = 0, last = i;             \
  CHECK(sum == 3 * n * (n + 1) / 2 && tasks == (n ? expected : 0) && (!n || last == 3))

static void loops(int n) {
  int sum, tasks, last, fresh = 1;
  TASKS(7, num_tasks(7));
  TASKS(n, num_tasks(500));
  TASKS(10, grainsize(10));
  TASKS(11, grainsize(strict : 10));
  TASKS(1, grainsize(500));
}

int main(int argc, char **argv) {
#pragma omp target parallel num_threads(3)
  loops(N), loops(argc - 1);

  int total = 1, product = 2, counts[4] = {0}, *bins = counts;
#pragma omp target map(total, product, bins[0 : 4]) thread_limit(256)
  {
#pragma omp taskgroup task_reduction(* : product) task_reduction(+ : bins[0 : 4])
    for (int i = 1; i <= 8; i++) {
#pragma omp task in_reduction(* : product) in_reduction(+ : bins[0 : 4])
      product *= i, bins[i % 4]++;
    }
#pragma omp parallel num_threads(70) reduction(task, + : total)
#pragma omp task in_reduction(+ : total)
    total += 2;
  }
  CHECK(total == 141 && product == 2 * 40320 && bins[0] == 2 && bins[3] == 2);
  return finish();
}
