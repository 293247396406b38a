// Sums over teams and threads of many shapes, with more teams than the buffer has slots, in both modes.
// @flags -fopenmp-cuda-teams-reduction-recs-num=100
#include "conformance.h"
#include "generic_team.h"

enum { N = 20000 };

int main(void) {
  static const int shapes[][2] = {{1, 1}, {1, 256}, {2, 3}, {63, 65}, {64, 64}, {65, 17}, {100, 130}, {101, 33}, {350, 70}};
  for (unsigned shape = 0; shape < sizeof shapes / sizeof *shapes; shape++) {
    int teams = shapes[shape][0], threads = shapes[shape][1];
    long sum = 1;
    double half = 0;
    short high = 0;
    unsigned char parity = 0;
#pragma omp target teams distribute parallel for num_teams(teams) thread_limit(threads) \
    reduction(+ : sum, half) reduction(max : high) reduction(^ : parity)
    for (int i = 0; i < N; i++) sum += i, half += 0.5, high = i > high ? i : high, parity ^= i == 777;
    CHECK(sum == 1 + (long)N * (N - 1) / 2 && half == N / 2 && high == N - 1 && parity == 1);

    // The optimiser rewrites this one as SPMD, with one `sum` that the team shares.
    sum = 0;
#pragma omp target teams distribute num_teams(teams) thread_limit(threads) reduction(+ : sum)
    for (int row = 0; row < 400; row++) {
#pragma omp parallel for reduction(+ : sum)
      for (int column = 0; column < 50; column++) sum += row * 50 + column;
    }
    CHECK(sum == (long)N * (N - 1) / 2);

    sum = 0;
#pragma omp target teams distribute num_teams(teams) reduction(+ : sum)
    for (int i = 0; i < 1000; i++) sum += i;
    CHECK(sum == 499500);

    sum = 0;
#pragma omp target teams num_teams(teams) thread_limit(threads) reduction(+ : sum)
    {
      keep_generic_mode();
#pragma omp parallel reduction(+ : sum)
      sum++;
    }
    CHECK(sum == teams * generic_team(threads));
  }
  return finish();
}
