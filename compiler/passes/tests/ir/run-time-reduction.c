void run(int length, int *totals) {
#pragma omp target parallel for reduction(+ : totals[0:length])
  for (int i = 0; i < 100; i++) totals[i % length]++;
}

// BEFORE: call i32 @__kmpc_nvptx_parallel_reduce_nowait_v2(
// AFTER-NOT: call i32 @__kmpc_nvptx_parallel_reduce_nowait_v2(
// AFTER: call void @__kmpc_critical({{.*}}@__gcnrt_reduction_lock
// AFTER: call void @__kmpc_end_critical(
