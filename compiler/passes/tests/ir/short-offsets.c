void run(int count) {
  static double large[40][50], small[40];
#pragma omp target teams distribute parallel for
  for (int i = 1; i < count; i++) small[i] = large[i][i + 2];
}

// BEFORE: getelementptr inbounds [50 x double]
// AFTER: mul i32 {{.*}}, 8
// AFTER-NEXT: add i32 16,
// AFTER: mul i32 {{.*}}, 400
// AFTER: [[OFFSET:%[0-9]+]] = zext i32
// AFTER-NEXT: getelementptr i8, ptr {{.*}}, i64 [[OFFSET]]
// AFTER: getelementptr inbounds [40 x double]
