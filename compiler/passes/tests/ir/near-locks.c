void run(int *total) {
#pragma omp target parallel map(total[:1])
#pragma omp critical(sum)
  ++*total;
}

// BEFORE: gomp_critical_user_sum{{.*}} = common global
// AFTER: gomp_critical_user_sum{{.*}} = common hidden global
