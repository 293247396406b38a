#include <omp.h>
#pragma omp declare target
void run(omp_lock_t *lock, int *count) {
  omp_set_lock(lock);
  ++*count;
  omp_unset_lock(lock);
}
#pragma omp end declare target

// BEFORE-NOT: br i1
// BEFORE: call void @omp_set_lock(
// AFTER: call i32 @__gcnrt_rank_among_equals(
// AFTER-DAG: call void @omp_set_lock(
// AFTER-DAG: @llvm.amdgcn.ballot
