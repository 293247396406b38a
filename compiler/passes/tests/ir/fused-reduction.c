// BEFORE-NOT: call void @__kmpc_distribute_static_init
// BEFORE: call void @__kmpc_for_static_init_4({{.*}}, i32 93,
// AFTER: call void @__kmpc_distribute_static_init_4({{.*}}, i32 92, ptr %.omp.is_last
// AFTER: call void @__kmpc_for_static_init_4({{.*}}, i32 33,
int sum(int n) {
  int total = 0, last;
#pragma omp target teams distribute parallel for reduction(+ : total) lastprivate(last) map(last)
  for (int i = 0; i < n; i++) total += last = i;
  return total + last;
}
