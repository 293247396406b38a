// The size of a team in generic mode, for a `thread_limit` that is only known at run time.
#pragma once

static inline int generic_team(int limit) {
  int size;
#pragma omp target map(from : size)
  {
    size = limit;
#if defined(__AMDGCN__) && !defined(__GFX9__)
    // On Radeon the host adds 32 threads for the main thread's wave, whatever the kernel's wave size.
    size += 32 - __builtin_amdgcn_wavefrontsize();
#endif
  }
  return size > 0 ? size : 1;
}
