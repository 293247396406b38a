void run(long rows, long columns, int *out) {
#pragma omp target teams distribute parallel for collapse(2) map(out[0 : rows * columns])
  for (long r = 0; r < rows; r++)
    for (long c = 0; c < columns; c++) out[r * columns + c] = 1;
}

// BEFORE: call void @__kmpc_distribute_static_init_8(
// BEFORE: call void @__kmpc_for_static_init_8(
// AFTER-NOT: call void @__kmpc_{{.*}}_static_init
// AFTER: icmp uge i64 {{.*}}, 1073741824
// AFTER: call i32 @__gcnrt_grid_thread(
// AFTER: sdiv i64
// AFTER: define
// AFTER: call i32 @__gcnrt_grid_thread(
// AFTER: call i32 @__gcnrt_short_quotient(
