void run(int n) {
  short sums[5];
#pragma omp target parallel for reduction(+ : sums)
  for (int i = 0; i < n; i++) sums[i % 5]++;
}

// BEFORE-LABEL: define internal void @_omp_reduction_inter_warp_copy_func
// BEFORE-NOT: getelementptr i8
// BEFORE: ret void
// AFTER-LABEL: define internal void @_omp_reduction_inter_warp_copy_func
// AFTER: [[FROM:%.*]] = getelementptr {{.*}}i8, ptr {{.*}}, i64 8
// AFTER-NEXT: load i16, ptr [[FROM]]
// AFTER: [[TO:%.*]] = getelementptr {{.*}}i8, ptr {{.*}}, i64 8
// AFTER-NEXT: store i16 {{.*}}, ptr [[TO]]
