void run(int *out) {
  int table[7] = {0};
#pragma omp target teams firstprivate(table) map(out[0:1])
  {
    table[0] = 1;
#pragma omp parallel
    *out = table[0];
  }
}

// BEFORE-NOT: @__kmpc_alloc_shared(i64 28)
// AFTER: call ptr @__kmpc_alloc_shared(i64 28)
// AFTER: call void @__kmpc_free_shared({{.*}}, i64 28)
