// A HIP kernel that compiles without ROCm's headers.

struct dim3 { unsigned x, y, z; };
extern "C" int hipLaunchKernel(const void *, dim3, dim3, void **, unsigned long, void *);

template <class T> __attribute__((global)) void scale(T *values, T factor) {
#ifdef ACCUMULATE
  asm volatile("" ::: "a9");
#endif
  *values *= factor;
}
template __attribute__((global)) void scale(float *, float);
