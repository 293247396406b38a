int run(int count) {
  int last;
#pragma omp target simd lastprivate(last)
  for (int i = 0; i < count; i++) last = i;
  return last;
}

// BEFORE: store i32 {{.*}}, ptr %last.addr
// AFTER: [[ORIGINAL:%[0-9]+]] = inttoptr i64 %last to ptr
// AFTER: store i32 {{.*}}, ptr [[ORIGINAL]]
