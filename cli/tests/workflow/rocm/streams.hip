// Two streams that an event orders, and a kernel that prints.
#include <hip/hip_runtime.h>

#include <cstdio>
#include <vector>

#define TRY(call) \
  if (hipError_t error = call) return std::printf("line %d: %s\n", __LINE__, hipGetErrorString(error)), 1

constexpr int N = 1000;

__global__ void squares(int *values) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < N) values[i] = i * i;
}

__global__ void add(const int *values, int *sum) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < N) atomicAdd(sum, values[i]);
  if (i == 70) printf("thread %d has %d\n", i, values[i]);
}

int main() {
  int *values, *sum, total = 0;
  float milliseconds = -1;
  hipStream_t first, second;
  hipEvent_t start, ready;
  TRY(hipMalloc(&values, N * sizeof(int)));
  TRY(hipMalloc(&sum, sizeof(int)));
  TRY(hipStreamCreate(&first));
  TRY(hipStreamCreate(&second));
  TRY(hipEventCreate(&start));
  TRY(hipEventCreate(&ready));

  TRY(hipEventRecord(start, first));
  squares<<<4, 256, 0, first>>>(values);
  TRY(hipEventRecord(ready, first));
  TRY(hipMemsetAsync(sum, 0, sizeof(int), second));
  TRY(hipStreamWaitEvent(second, ready, 0));
  add<<<4, 256, 0, second>>>(values, sum);
  TRY(hipMemcpyAsync(&total, sum, sizeof(int), hipMemcpyDeviceToHost, second));
  TRY(hipStreamSynchronize(second));
  TRY(hipEventElapsedTime(&milliseconds, start, ready));
  std::printf("the sum is %d, after %s\n", total, milliseconds > 0 ? "some time" : "no time");
}
