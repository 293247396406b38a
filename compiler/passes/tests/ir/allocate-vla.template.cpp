template <class T> T first(int length) {
  T fixed[2] = {1, 2};
#pragma omp allocate(fixed) allocator(omp_default_mem_alloc)
  T array[length];
#pragma omp allocate(array) allocator(omp_default_mem_alloc)
  return array[0] = fixed[1];
}

void run(int length) {
#pragma omp target
  first<int>(length), first<double>(length);
}

// FLAGS: -include omp.h -Wno-vla
// BEFORE: define {{.*}}@_Z5firstId
// AFTER: error: {{.*}}allocate-vla.template.cpp:4:{{.*}} one element
