// One generic and one SPMD target region, and the environment that a runtime would define.

#pragma omp begin declare target device_type(nohost)
__attribute__((used, visibility("protected"))) long __omp_rtl_device_environment[6];
#pragma omp end declare target

int main(void) {
  int x[64] = {0};
#pragma omp target map(x)
  x[0] = 1;
#pragma omp target teams distribute parallel for map(x) thread_limit(128)
  for (int i = 0; i < 64; i++)
    x[i] += i;
  return x[0];
}
