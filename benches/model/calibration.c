// `calibration KERNEL ELEMENTS THREADS LDS`: one element for each thread, in teams of so many threads whose bytes of LDS keep
// others off their compute unit. No cache holds the buffers at first. `again` is `scale` on those that it has just used.
#include "bare.h"

int main(int argc, char **argv) {
  EXPECT(argc == 5);
  int n = atoi(argv[2]), threads = atoi(argv[3]), lds = atoi(argv[4]), teams = (n + threads - 1) / threads;
  double *out = on_device(8l * n), *a = on_device(8l * n), *b = on_device(8l * n), *c = on_device(8l * n);

#define STREAM(name, launches, statement) \
  for (int turn = 0; turn < launches && !strcmp(argv[1], name); turn++) { \
    KERNEL(num_teams(teams) thread_limit(threads) ompx_dyn_cgroup_mem(lds) is_device_ptr(out, a, b, c) firstprivate(n, threads)) { \
      int i = TEAM(x) * threads + THREAD(x); \
      if (i < n) statement; \
    } \
  }
  STREAM("read", 1, if (a[i] == 1) out[i] = 0)
  STREAM("scale", 1, out[i] = 3 * a[i])
  STREAM("again", 2, out[i] = 3 * a[i])
  STREAM("triad", 1, out[i] = a[i] + b[i] * c[i])
  return finish();
}
