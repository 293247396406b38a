void run(int one, int two, int three) {
#pragma omp target
  {
#ifdef __AMDGPU__
    three += two;
#endif
    one++;
    two++;
  }
}

// BEFORE: amdgpu_kernel {{.*}}%three{{.*}}%one
// AFTER: amdgpu_kernel
// AFTER: !"gcnrt adds these captures:\0A__omp_offloading_{{.*}}_run_l2 =three\0A\0A"
