static void set(int *place) { *place = 1; }
void run(int *mapped) {
#pragma omp target map(mapped[0:2])
  {
    set(mapped);
    set(mapped + 1);
  }
}

// BEFORE-NOT: @__kmpc_kernel_prepare_parallel
// AFTER: call i32 @__kmpc_target_init(
// AFTER-NEXT: call void @__kmpc_kernel_prepare_parallel(ptr null)
