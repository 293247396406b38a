// BEFORE: call void %{{.*}}(ptr %{{.*}}, ptr addrspace(5) %
// AFTER: call void @"_omp_task_privates_map$"(ptr %{{[^,]*}}, ptr %
void set(int *cells, int i) {
#pragma omp target map(cells[:4])
#pragma omp task firstprivate(i)
  cells[i] = i;
}
