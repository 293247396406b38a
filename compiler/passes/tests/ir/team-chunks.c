void run(int count, int *out) {
#pragma omp target teams distribute parallel for schedule(dynamic) map(out[0:count])
  for (int i = 0; i < count; i++) out[i] = 1;
}

// BEFORE: @__kmpc_distribute_static_init_4({{.*}}, i32 %nvptx_num_threads)
// AFTER: [[THREADS:%[0-9]+]] = call i32 @omp_get_thread_limit()
// AFTER-NEXT: @__kmpc_distribute_static_init_4({{.*}}, i32 [[THREADS]])
