void run(int count, int *out) {
#pragma omp target parallel for map(out[0:count])
  for (int i = 0; i < count; i++) out[i] = 1;
}

// BEFORE: {{^}}omp.inner.for.inc:
// BEFORE: br label %omp.inner.for.cond
// AFTER: br i1 true, label %omp.inner.for.body
// AFTER: {{^}}omp.inner.for.inc:
// AFTER: br label %omp.inner.for.end
