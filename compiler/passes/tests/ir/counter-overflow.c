void run(int count, int *out) {
#pragma omp target teams distribute dist_schedule(static, 4096) map(out[0:1])
  for (int i = 0; i < count; i++) *out = i;
}

// BEFORE: @__kmpc_distribute_static_init_4({{.*}}, i32 1, i32 4096)
// AFTER: @__kmpc_distribute_static_init_4({{.*}}, i32 0, i32 4096)
// AFTER: [[LIMIT:%[0-9]+]] = call i32 @llvm.usub.sat.i32(
// AFTER: [[FITS:%[0-9]+]] = icmp ult i32 {{.*}}, [[LIMIT]]
// AFTER-NEXT: br i1 [[FITS]]
