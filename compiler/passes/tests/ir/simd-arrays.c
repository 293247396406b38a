#pragma omp begin declare target
void own(int count, int totals[2]) {
#pragma omp simd reduction(+ : totals[0:2])
  for (int i = 0; i < count; i++) totals[i % 2]++;
}
void own_array(int count, int *out) {
  int totals[2];
#pragma omp simd reduction(+ : totals)
  for (int i = 0; i < count; i++) totals[i % 2]++;
}
void plain(int count, int *out) {
#pragma omp simd
  for (int i = 0; i < count; i++) out[i]++;
}
#pragma omp end declare target

// BEFORE: @own_array(
// BEFORE: !llvm.access.group
// BEFORE: @plain(
// AFTER: @own(
// AFTER-NOT: !llvm.access.group
// AFTER: @plain(
// AFTER: !llvm.access.group
