// HOST
int run(int count) {
  int last;
#pragma omp target simd lastprivate(last)
  for (int i = 0; i < count; i++) last = i;
  return last;
}

// BEFORE: @.offload_maptypes = {{.*}} [i64 800, i64 800
// AFTER: @.offload_maptypes = {{.*}} [i64 800, i64 547
// AFTER: ptrtoint ptr %last to i64
