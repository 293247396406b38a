// rocPRIM's reduce, scan and sort, against the C++ library's.
#include <hip/hip_runtime.h>
#include <rocprim/device/device_radix_sort.hpp>
#include <rocprim/device/device_reduce.hpp>
#include <rocprim/device/device_scan.hpp>

// Debian's headers expect this of the device libraries, which no longer have it. The strongest fence serves every caller.
extern "C" __device__ void __atomic_work_item_fence(__cl_mem_fence_flags, __memory_order, __memory_scope) {
  __builtin_amdgcn_fence(__ATOMIC_SEQ_CST, "");
}

#include <algorithm>
#include <cstdio>
#include <numeric>
#include <vector>

constexpr size_t N = 20000;
using Values = std::vector<unsigned>;

// Each is called twice: first to say how much room it needs.
template <class Primitive> Values run(const Values &input, size_t results, Primitive primitive) {
  Values output(results);
  unsigned *in, *out;
  void *room = nullptr;
  size_t bytes = 0;
  bool failed = hipMalloc(&in, 4 * N) || hipMalloc(&out, 4 * N) ||
                hipMemcpy(in, input.data(), 4 * N, hipMemcpyHostToDevice) || primitive(room, bytes, in, out) ||
                hipMalloc(&room, bytes) || primitive(room, bytes, in, out) ||
                hipMemcpy(output.data(), out, 4 * results, hipMemcpyDeviceToHost);
  return failed ? Values() : output;
}

int main() {
  Values input(N), sums(N);
  for (size_t i = 0; i < N; i++) input[i] = i * 2654435761u;
  Values sorted = input;
  std::sort(sorted.begin(), sorted.end());
  std::partial_sum(input.begin(), input.end(), sums.begin());

  auto reduce = [](void *room, size_t &bytes, unsigned *in, unsigned *out) { return rocprim::reduce(room, bytes, in, out, N); };
  auto scan = [](void *room, size_t &bytes, unsigned *in, unsigned *out) { return rocprim::inclusive_scan(room, bytes, in, out, N); };
  auto sort = [](void *room, size_t &bytes, unsigned *in, unsigned *out) { return rocprim::radix_sort_keys(room, bytes, in, out, N); };
  std::printf("reduce %d, scan %d, sort %d\n", run(input, 1, reduce) == Values{sums.back()}, run(input, N, scan) == sums,
              run(input, N, sort) == sorted);
}
