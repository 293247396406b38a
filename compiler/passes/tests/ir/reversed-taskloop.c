#pragma omp declare target
void run(int from, int to, int *out) {
#pragma omp taskloop
  for (int i = from; i < to; i++) out[i] = 1;
}
#pragma omp end declare target

// BEFORE: call void @__kmpc_taskloop(
// AFTER: call void @__gcnrt_taskloop_is_empty({{.*}}, i32 1)
// AFTER: call void @__gcnrt_taskloop_is_empty({{.*}}, i32 0)
