int run(int count) {
  int i;
#pragma omp target parallel for lastprivate(i)
  for (i = 0; i < count; i++) {}
  return i;
}

// BEFORE: define {{.*}}amdgpu_kernel {{.*}} i64 noundef %i
// AFTER: warning: {{.*}}lastprivate-scalar.c:3: the last value
