void run(void) {
  char totals[5] = {0};
#pragma omp target parallel for reduction(+ : totals)
  for (int i = 0; i < 100; i++) totals[i % 5]++;
}

// BEFORE: define {{.*}}shuffle_and_reduce
// BEFORE: sext i8
// BEFORE: [[WORD:%[0-9]+]] = call i32 @__kmpc_shuffle_int32(
// BEFORE-NEXT: store i32 [[WORD]]
// AFTER: define {{.*}}shuffle_and_reduce
// AFTER: sext i8
// AFTER: [[WORD:%[0-9]+]] = call i32 @__kmpc_shuffle_int32(
// AFTER-NEXT: [[BYTE:%[0-9]+]] = trunc i32 [[WORD]] to i8
// AFTER-NEXT: store i8 [[BYTE]]
