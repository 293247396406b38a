int sum;
#pragma omp declare target(sum)

void run(int *out) {
#pragma omp target map(out[:300])
#pragma omp parallel for reduction(inscan, + : sum)
  for (int i = 0; i < 300; i++) {
    sum++;
#pragma omp scan inclusive(sum)
    out[i] = sum;
  }
}

// BEFORE: @llvm.log2
// AFTER: error: {{.*}}scan.global.c:{{.*}} a scan over a global variable
