// FLAGS: -fopenmp-version=60
void run(int *out) {
#pragma omp target map(out[0:1])
#pragma omp parallel num_threads(strict : 300) severity(warning) message("too few")
  *out = 1;
}

// BEFORE-NOT: too few\00
// AFTER: c"too few\00"
// AFTER: call void @__gcnrt_require_threads(i32 {{.*}}, i32 1, i32 300, i32 1,
// AFTER-NEXT: call void @__kmpc_parallel_60(
