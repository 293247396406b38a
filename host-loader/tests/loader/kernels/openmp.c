// Only the image of this program is used. A kernel's parameters are its variables in the order of their first use.
#include <omp.h>

void sum_below(long *sum, int count) {
#pragma omp target teams map(sum[:1])
  {
    (void)sum;
#pragma omp distribute parallel for
    for (int i = 0; i < count; i++)
#pragma omp atomic
      *sum += i;
  }
}

long reduce(void) {
  long sum = 0;
#pragma omp target teams distribute parallel for reduction(+ : sum)
  for (int i = 0; i < 1000; i++)
    sum += i;
  return sum;
}

void identify(int *out) {
#pragma omp target map(out[:2])
  out[0] = omp_get_device_num(), out[1] = omp_get_num_devices();
}

int main(void) {}
