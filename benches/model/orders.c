// Pairs of kernels that do the same job, of which everybody knows the second to be slower.
#include "bare.h"

enum { N = 256, TILE = 16, TURNS = 64 };
static double a[N * N], b[N * N];

static void by_rows(void) {
#pragma omp target teams distribute parallel for collapse(2) map(to : a) map(from : b)
  for (int j = 0; j < N; j++)
    for (int i = 0; i < N; i++) b[j * N + i] = 2 * a[j * N + i];
}

static void by_columns(void) {
#pragma omp target teams distribute parallel for collapse(2) map(to : a) map(from : b)
  for (int j = 0; j < N; j++)
    for (int i = 0; i < N; i++) b[i * N + j] = 2 * a[i * N + j];
}

static void tiled_product(void) {
  KERNEL(num_teams(N / TILE, N / TILE) thread_limit(TILE, TILE) map(to : a) map(from : b)) {
    IN_LDS(double, left, [TILE][TILE])
    IN_LDS(double, right, [TILE][TILE])
    int x = THREAD(x), y = THREAD(y), row = TEAM(y) * TILE + y, column = TEAM(x) * TILE + x;
    double sum = 0;
    for (int start = 0; start < N; start += TILE) {
      left[y][x] = a[row * N + start + x], right[y][x] = a[(start + y) * N + column];
      team_barrier();
      for (int k = 0; k < TILE; k++) sum += left[y][k] * right[k][x];
      team_barrier();
    }
    b[row * N + column] = sum;
  }
}

static void naive_product(void) {
#pragma omp target teams distribute parallel for collapse(2) map(to : a) map(from : b)
  for (int row = 0; row < N; row++)
    for (int column = 0; column < N; column++) {
      double sum = 0;
      for (int k = 0; k < N; k++) sum += a[row * N + k] * a[k * N + column];
      b[row * N + column] = sum;
    }
}

// Each thread has a row of LDS. With a pitch of 32 words, all rows start in the same bank.
static void rows_of_lds(int pitch) {
  KERNEL(num_teams(N) thread_limit(N) map(from : b) firstprivate(pitch)) {
    IN_LDS(volatile int, rows, [N * 33])
    int sum = 0;
    for (int turn = 0; turn < TURNS; turn++) rows[THREAD(x) * pitch + turn % 32] = turn;
    for (int turn = 0; turn < TURNS; turn++) sum += rows[THREAD(x) * pitch + turn % 32];
    b[TEAM(x) * N + THREAD(x)] = sum;
  }
}

int main(void) {
  double square = 0;
  for (int i = 0; i < N * N; i++) a[i] = i % 5;
  for (int k = 0; k < N; k++) square += a[N + k] * a[k * N + 2];

#define GIVES(call, value) \
  b[N + 2] = 0, call; \
  EXPECT(b[N + 2] == (value))
  GIVES(by_rows(), 2 * a[N + 2]);
  GIVES(by_columns(), 2 * a[N + 2]);
  GIVES(tiled_product(), square);
  GIVES(naive_product(), square);
  GIVES(rows_of_lds(33), 32 * (32 + 63));
  GIVES(rows_of_lds(32), 32 * (32 + 63));
  return finish();
}
