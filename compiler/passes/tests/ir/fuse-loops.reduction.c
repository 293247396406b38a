// A team with no iteration skips the region, and so the reduction in it.
// LLVM: 22
int run(int count) {
  int sum = 0;
#pragma omp target teams distribute parallel for reduction(+ : sum)
  for (int i = 0; i < count; i++) sum += i;
  return sum;
}

// BEFORE-NOT: @omp_get_team_num
// BEFORE: call void @__kmpc_parallel_60(
// AFTER: call i32 @omp_get_team_num()
// AFTER: icmp ule i64
// AFTER: call void @__kmpc_parallel_60(
