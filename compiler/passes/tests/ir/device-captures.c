void run(int one) {
#pragma omp target
  {
#ifdef __AMDGPU__
    one++;
#endif
  }
}

// BEFORE: amdgpu_kernel
// AFTER: error: {{.*}}device-captures.c:2: this region uses a variable only in its code for the device
