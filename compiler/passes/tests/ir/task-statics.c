int run(void) {
  static int cell;
#pragma omp target map(cell)
#pragma omp task
  cell = 1;
  return cell;
}

// BEFORE: @run.cell = internal addrspace(1) global
// AFTER: warning: {{.*}}task-statics.c:5:{{.*}} `static` variable `run.cell`
