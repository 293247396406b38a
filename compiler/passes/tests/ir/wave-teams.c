// HOST
void run(int rows, int *out) {
#pragma omp target teams distribute map(out[0 : rows * 700])
  for (int r = 0; r < rows; r++)
#pragma omp parallel for
    for (int c = 0; c < 700; c++) out[r * 700 + c] = 1;

#pragma omp target teams distribute map(out[0 : rows * 7000])
  for (int r = 0; r < rows; r++)
#pragma omp parallel for
    for (int c = 0; c < 7000; c++) out[r * 7000 + c] = 1;

#pragma omp target teams distribute map(out[0 : rows * 700])
  for (int r = 0; r < rows; r++) {
    int tile[700];
#pragma omp parallel for
    for (int c = 0; c < 700; c++) tile[c] = c;
    out[r] = tile[r % 700];
  }
}

// BEFORE-COUNT-3: call i32 @__tgt_target_kernel({{.*}}, i64 -1, i32 0, i32 0,
// AFTER: icmp ult i64 {{.*}}, 2147483648
// AFTER: call i32 @__tgt_target_kernel({{.*}}, i64 -1, i32 %{{[0-9]+}}, i32 64,
// AFTER-COUNT-2: call i32 @__tgt_target_kernel({{.*}}, i64 -1, i32 0, i32 0,
