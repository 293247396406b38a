// HOST
static const int table[4] = {1, 2, 3, 4};
void run(int index) {
#pragma omp target map(tofrom : table)
  (void)table[index];
}

// BEFORE: @.offload_maptypes = {{.*}}[i64 35,
// AFTER: @.offload_maptypes = {{.*}}[i64 33,
