void run(int count, int *sums) {
  int sum = 0;
#pragma omp target map(sum, sums[0:count])
#pragma omp parallel for reduction(inscan, + : sum)
  for (int i = 0; i < count; i++) {
    sum += i;
#pragma omp scan inclusive(sum)
    sums[i] = sum;
  }
}

// BEFORE: call {{.*}}@llvm.log2.f64(
// AFTER: call ptr @__gcnrt_team_allocate(
// AFTER-NOT: call {{.*}}@llvm.log2.f64(
// AFTER: call void @__gcnrt_team_free(
