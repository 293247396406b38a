#pragma omp begin declare target
void again(int depth) {
#pragma omp parallel
  if (depth) again(depth - 1);
}
static void once(int *out) {
#pragma omp parallel
  *out = 1;
}
void run(int *out) { once(out); }
#pragma omp end declare target

// BEFORE: define {{.*}}@again(
// BEFORE: Function Attrs: {{.*}}norecurse
// BEFORE-NEXT: define {{.*}}@again_omp_outlined(
// AFTER: define {{.*}}@again(
// AFTER: Function Attrs: convergent noinline nounwind
// AFTER-NEXT: define {{.*}}@again_omp_outlined(
// AFTER: define {{.*}}@once(
// AFTER: Function Attrs: {{.*}}norecurse
// AFTER-NEXT: define {{.*}}@once_omp_outlined(
