int *run(int *cells) {
  int *last;
#pragma omp target parallel for lastprivate(last) is_device_ptr(cells)
  for (int i = 0; i < 9; i++) last = &cells[i];
  return last;
}

// BEFORE: store ptr {{.*}}, ptr %last.addr
// AFTER: warning: {{.*}}lastprivate-scalar.pointer.c:3: the last value
