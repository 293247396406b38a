// FLAGS: -g
void run(int *out) {
#pragma omp target map(out[0:1])
  {
    int flag = 0;
#pragma omp parallel
    flag = 1;
    *out = flag;
  }
}

// BEFORE: define {{.*}}_omp_outlined_debug__(ptr noalias {{.*}}, ptr noalias noundef %flag)
// AFTER: define {{.*}}_omp_outlined_debug__(ptr noalias {{.*}}, ptr noundef %flag)
