int run(int count) {
  int last = 0;
#pragma omp target simd lastprivate(last)
  for (int i = 0; i < count; i++) last = i;
#pragma omp target simd
  for (int i = 0; i < count; i++) last = count;
  return last;
}

// BEFORE: define {{.*}}amdgpu_kernel {{.*}} i64 noundef %last
// AFTER: warning: {{.*}}lastprivate-scalar.simd.c:3: the last value
// AFTER-NOT: warning:
