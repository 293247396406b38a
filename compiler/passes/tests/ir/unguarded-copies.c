// FLAGS: -O1
void run(int *queue, int count) {
#pragma omp target map(queue[:count])
  {
    __builtin_memmove(queue, queue + 1, count);
#pragma omp parallel for
    for (int i = 0; i < count; i++) queue[i]++;
  }
}

// BEFORE-NOT: @llvm.amdgcn.s.barrier
// BEFORE: call void @llvm.memmove
// AFTER: call void @llvm.amdgcn.s.barrier
// AFTER: call {{.*}}@llvm.amdgcn.workitem.id.x
// AFTER: br i1
// AFTER: call void @llvm.memmove
// AFTER: call void @llvm.amdgcn.s.barrier
