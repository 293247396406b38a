int run(int count) {
  int sum = 0;
#pragma omp target parallel for reduction(+ : sum)
  for (int i = 0; i < count; i++) sum += i;
  return sum;
}

// BEFORE: define {{.*}}@_omp_reduction_inter_warp_copy_func(
// BEFORE: call i32 @__kmpc_global_thread_num(
// AFTER: call i32 @__gcnrt_reduce_in_team(
// AFTER: define {{.*}}@_omp_reduction_inter_warp_copy_func({{.*}}, i32 [[CONTEXT:%[0-9]+]])
// AFTER: call void @__kmpc_barrier({{.*}}, i32 [[CONTEXT]])
