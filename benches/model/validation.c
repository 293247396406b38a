// `validation KERNEL SIZE`: kernels with the access patterns, teams and threads of those that `mi300a.csv` has timed.
//
// Each does its timed region twice, as those did after a warm-up, and checks some results. It prints how many launches the
// region has.
#include "bare.h"

typedef float Four __attribute__((ext_vector_type(4)));

// Small whole numbers, so that every sum is exact. Each is repeated `run` times, and the sequence after `period` of those.
#define pattern(index, run, period) SCRAMBLED((unsigned)(index) / (run) % (period))
#define SCRAMBLED(step) (float)((int)((step) + ((step) >> 8) & 7) - 3)

#define filled(count, run, period) \
  ({ \
    unsigned fours = ((count) + 3) / 4; \
    Four *buffer = on_device(fours * sizeof(Four)); \
    PRAGMA(omp target teams distribute parallel for is_device_ptr(buffer)) \
    for (unsigned i = 0; i < fours; i++) \
      buffer[i] = (Four){pattern(4 * i, run, period), pattern(4 * i + 1, run, period), pattern(4 * i + 2, run, period), \
                         pattern(4 * i + 3, run, period)}; \
    (float *)buffer; \
  })

#define TWICE for (int turn = 0; turn < 2; turn++)
#define NEVER (1u << 31)

static int vectoradd(int n) {
  float *a = filled(n, 1, NEVER);
  float *b = filled(n, 2, NEVER), *sum = on_device(n * sizeof(float));
  TWICE KERNEL(num_teams(n / 256) thread_limit(256) is_device_ptr(a, b, sum) firstprivate(n)) {
    int i = TEAM(x) * 256 + THREAD(x);
    if (i < n) sum[i] = a[i] + b[i];
  }
  EXPECT(FETCH(sum, n - 1) == pattern(n - 1, 1, NEVER) + pattern(n - 1, 2, NEVER));
  return 1;
}

static int relu(int n) {
  float *in = filled(n, 1, NEVER), *out = on_device(n * sizeof(float));
  TWICE KERNEL(num_teams(n / 256) thread_limit(256) is_device_ptr(in, out) firstprivate(n)) {
    int i = TEAM(x) * 256 + THREAD(x);
    if (i < n) out[i] = in[i] > 0 ? in[i] : 0;
  }
  for (int i = n - 7; i < n; i++) EXPECT(FETCH(out, i) == __builtin_fmaxf(pattern(i, 1, NEVER), 0));
  return 1;
}

// A team turns a tile of 64 by 64 in LDS, and each thread 4 by 4 of that. Teams go along diagonals.
static int matrixtranspose(int n) {
  Four *in = (Four *)filled((size_t)n * n, 1, NEVER), *out = on_device(sizeof(float) * n * n);
  unsigned tiles = n / 64, row = n / 4;
  TWICE KERNEL(num_teams(tiles, tiles) thread_limit(16, 16) is_device_ptr(in, out) firstprivate(tiles, row)) {
    IN_LDS(Four, tile, [64][16])
    unsigned x = THREAD(x), y = THREAD(y), down = TEAM(x), across = (TEAM(x) + TEAM(y)) % tiles;
    for (unsigned r = 0; r < 4; r++) tile[4 * y + r][x] = in[(64 * down + 4 * y + r) * row + 16 * across + x];
    team_barrier();
    Four rows[4] = {tile[4 * x][y], tile[4 * x + 1][y], tile[4 * x + 2][y], tile[4 * x + 3][y]};
#pragma unroll
    for (unsigned c = 0; c < 4; c++)
      out[(64 * across + 4 * y + c) * row + 16 * down + x] = (Four){rows[0][c], rows[1][c], rows[2][c], rows[3][c]};
  }
  for (size_t c = 0; c < 70; c++) EXPECT(FETCH((float *)out, 5 * (size_t)n + c) == pattern(c * n + 5, 1, NEVER));
  return 1;
}

// One wave takes 16 rows of 64 columns through LDS, and its outer lanes fetch the columns beside those. Teams go down first.
static int stencil2d(int n) {
  int pitch = (n + 2 + 15) / 16 * 16;
  size_t cells = (size_t)(n + 2) * pitch;
  float *in = filled(cells, 1, NEVER), *out = on_device(cells * sizeof(float));
  TWICE KERNEL(num_teams(n / 16, n / 64) thread_limit(64) is_device_ptr(in, out) firstprivate(pitch)) {
    IN_LDS(float, tile, [18][66])
    int c = THREAD(x) + 1, corner = 16 * TEAM(x) * pitch + 64 * TEAM(y);
    for (int r = 0; r < 18; r++) tile[r][c] = in[corner + r * pitch + c];
    if (c == 1)
      for (int r = 0; r < 18; r++) tile[r][0] = in[corner + r * pitch];
    else if (c == 64)
      for (int r = 0; r < 18; r++) tile[r][65] = in[corner + r * pitch + 65];
    team_barrier();
    for (int r = 1; r <= 16; r++) {
      float sides = tile[r - 1][c] + tile[r + 1][c] + tile[r][c - 1] + tile[r][c + 1];
      float corners = tile[r - 1][c - 1] + tile[r - 1][c + 1] + tile[r + 1][c - 1] + tile[r + 1][c + 1];
      out[corner + r * pitch + c] = 0.375f * tile[r][c] + 0.125f * sides + 0.03125f * corners;
    }
  }
  float expected = 0;
  for (int r = -1; r <= 1; r++)
    for (int c = -1; c <= 1; c++)
      expected += (r && c ? 0.03125f : r || c ? 0.125f : 0.375f) * pattern((17 + r) * pitch + 64 + c, 1, NEVER);
  EXPECT(FETCH(out, 17 * pitch + 64) == expected);
  return 1;
}

static void clear(float *vector, int n) {
  KERNEL(num_teams((n + 255) / 256) thread_limit(256) is_device_ptr(vector) firstprivate(n)) {
    int i = TEAM(x) * 256 + THREAD(x);
    if (i < n) vector[i] = 0;
  }
}

// A thread for each row, and then one for each column. Both add into memory. The region clears the sums, with a kernel each.
static int atax(int n) {
  float *a = filled(n * n, 1, NEVER), *x = filled(n, 1, 2), *ax = on_device(n * sizeof(float)), *y = on_device(n * sizeof(float));
  TWICE {
    clear(ax, n);
    clear(y, n);
    KERNEL(num_teams((n + 255) / 256) thread_limit(256) is_device_ptr(a, x, ax) firstprivate(n)) {
      int row = TEAM(x) * 256 + THREAD(x);
      if (row < n)
        for (int column = 0; column < n; column++) ax[row] += a[row * n + column] * x[column];
    }
    KERNEL(num_teams((n + 255) / 256) thread_limit(256) is_device_ptr(a, ax, y) firstprivate(n)) {
      int column = TEAM(x) * 256 + THREAD(x);
      if (column < n)
        for (int row = 0; row < n; row++) y[column] += a[row * n + column] * ax[row];
    }
  }
  float expected = 0;
  for (int i = 0; i < n * n; i++) expected += pattern(i / n * n, 1, NEVER) * pattern(i, 1, NEVER) * pattern(i % n, 1, 2);
  EXPECT(FETCH(y, 0) == expected);
  return 4;
}

// A launch for each node, in teams of 8 by 8. The warm-up finds the shortest paths, so the timed launches store nothing.
static int floydwarshall(int n) {
  int *length = on_device(n * n * sizeof(int)), *through = on_device(n * n * sizeof(int));
#pragma omp target teams distribute parallel for is_device_ptr(length)
  for (int i = 0; i < n * n; i++) length[i] = (i / n - i % n) * (i / n - i % n);
  TWICE for (int node = 0; node < n; node++) {
    KERNEL(num_teams(n / 8, n / 8) thread_limit(8, 8) is_device_ptr(length, through) firstprivate(n, node)) {
      int from = TEAM(y) * 8 + THREAD(y), to = TEAM(x) * 8 + THREAD(x);
      int direct = length[from * n + to], detour = length[from * n + node] + length[node * n + to];
      if (detour < direct) length[from * n + to] = detour, through[from * n + to] = node;
    }
  }
  EXPECT(FETCH(length, n - 1) == n - 1);
  return n;
}

// A wave of 8 by 8 threads makes 32 by 32 results. As in the timed kernel, every team reads the first 32 rows of `a`, and
// passes them through one buffer in global memory. Teams race there, which is harmless since a row holds one value.
static int matrixmultiplication(int n) {
  Four *a = (Four *)filled(n * n, n, NEVER), *b = (Four *)filled(n * n, 1, NEVER);
  Four *product = on_device(sizeof(float) * n * n), *staged = on_device(32 * 8 * sizeof(Four));
  int row = n / 4, width = 8;
  TWICE KERNEL(num_teams(n / 32, n / 32) thread_limit(8, 8) is_device_ptr(a, b, product, staged) firstprivate(row, width)) {
    int x = THREAD(x), top = 4 * THREAD(y), column = TEAM(x) * width + x;
    Four sums[4] = {0};
    for (int start = 0; start < row; start += width) {
      for (int r = 0; r < 4; r++) staged[(top + r) * width + x] = a[(top + r) * row + start + x];
      team_barrier();
      for (int step = 0; step < width; step++) {
        const Four *first = b + 4 * (start + step) * row + column;
#pragma unroll
        for (int r = 0; r < 4; r++) {
          Four left = staged[(top + r) * width + step];
          sums[r] += left.x * first[0] + left.y * first[row] + left.z * first[2 * row] + left.w * first[3 * row];
        }
      }
      team_barrier();
    }
    for (int r = 0; r < 4; r++) product[(32 * TEAM(y) + top + r) * row + column] = sums[r];
  }
  float expected = 0;
  for (int k = 0; k < n; k++) expected += pattern(5, 1, NEVER) * pattern(k * n + 9, 1, NEVER);
  EXPECT(FETCH((float *)product, 5 * n + 9) == expected);
  return 1;
}

#pragma omp begin declare target
static inline Four pull(Four from, Four on, float softening) {
  Four apart = {from.x - on.x, from.y - on.y, from.z - on.z, 0};
  float near = 1 / __builtin_sqrtf(apart.x * apart.x + apart.y * apart.y + apart.z * apart.z + softening);
  return from.w * (near * near * near) * apart;
}
#pragma omp end declare target

// A thread for each body. As in the timed kernel, all teams pass each 256 bodies through one buffer in global memory. They
// race there, which is harmless since the bodies repeat.
static int nbody(int n) {
  Four *bodies = (Four *)filled(4 * n, 1, 4 * 256), *speeds = (Four *)filled(4 * n, 1, NEVER), *staged = on_device(256 * sizeof(Four));
  Four *new_bodies = on_device(n * sizeof(Four)), *new_speeds = on_device(n * sizeof(Four));
  int width = 256;
  float softening = 50;
  TWICE KERNEL(num_teams(n / 256) thread_limit(256) is_device_ptr(bodies, speeds, staged, new_bodies, new_speeds) firstprivate(n, width, softening)) {
    int own = TEAM(x) * width + THREAD(x);
    Four body = bodies[own], force = 0;
    for (int start = 0; start < n; start += width) {
      staged[THREAD(x)] = bodies[start + THREAD(x)];
      team_barrier();
      for (int other = 0; other < width; other++) force.xyz += pull(staged[other], body, softening).xyz;
      team_barrier();
    }
    Four speed = speeds[own];
    new_bodies[own] = body + speed + force / 2;
    new_speeds[own] = speed + force;
  }
  Four body = FETCH(bodies, 3), expected = FETCH(speeds, 3);
  for (int other = 0; other < n; other++) expected += pull(FETCH(bodies, other), body, softening);
  EXPECT(__builtin_fabsf(FETCH(new_speeds, 3).x - expected.x) < 1e-3f);
  return 1;
}

int main(int argc, char **argv) {
#define NAMED(kernel) {#kernel, kernel}
  struct {
    const char *name;
    int (*run)(int);
  } kernels[] = {NAMED(vectoradd), NAMED(relu),          NAMED(matrixtranspose),      NAMED(stencil2d),
                 NAMED(atax),      NAMED(floydwarshall), NAMED(matrixmultiplication), NAMED(nbody)},
    *kernel = kernels;
  EXPECT(argc == 3);
  while (strcmp(kernel->name, argv[1])) EXPECT(++kernel < kernels + sizeof kernels / sizeof *kernels);
  printf("%d\n", kernel->run(atoi(argv[2])));
  return finish();
}
