int run(int count) {
  int last;
#pragma omp target teams distribute parallel for lastprivate(last) schedule(dynamic)
  for (int i = 0; i < count; i++) last = i;
  return last;
}

// BEFORE: call {{.*}}@__kmpc_dispatch_next_4({{[^,]*}}, {{[^,]*}}, ptr %.omp.is_last
// AFTER: call void @__kmpc_parallel_60(
// AFTER: [[BOTH:%[0-9]+]] = and i32
// AFTER-NEXT: store i32 [[BOTH]], ptr addrspace(5) %.omp.is_last
// AFTER: call {{.*}}@__kmpc_dispatch_next_4({{[^,]*}}, {{[^,]*}}, ptr %{{[0-9]+}},
