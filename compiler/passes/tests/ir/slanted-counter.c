int run(int rows) {
  int i, j;
#pragma omp target parallel for collapse(2) lastprivate(i, j) map(i, j)
  for (i = 0; i < rows; i++)
    for (j = i; j < 30; j++) {}
#pragma omp target parallel for collapse(2) lastprivate(i, j) map(i, j)
  for (i = 0; i < rows; i++)
    for (j = rows; j < 30; j++) {}
  return j;
}

// BEFORE: call void @__kmpc_for_static_init_
// AFTER: warning: {{.*}}slanted-counter.c:3:1: `lastprivate` gives a wrong value
// AFTER-NOT: warning:
