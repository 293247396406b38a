// Reductions across several waves, over variables that end in a part of a word.
// @not-with --disable-pass=all
// @no-check llc widens a load into the next thread's array in LDS
// @variant mended
// @variant unmended
// @flags --disable-pass=gather-tail
// @arch gfx90a
// @opt 2
// @exit nonzero
#include "conformance.h"

int main(int argc, char **argv) {
  unsigned char three[3] = {0}, eleven[11] = {0};
  short halves[3] = {0};
#pragma omp target parallel for num_threads(200) reduction(+ : three, eleven)
  for (int i = 0; i < 660 * argc; i++) three[i % 3]++, eleven[i % 11] += i % 11 < 8 ? 1 : 2;
#pragma omp target teams distribute parallel for num_teams(2) thread_limit(200) reduction(+ : halves)
  for (int i = 0; i < 900 * argc; i++) halves[i % 3] += i % 3;
  for (int i = 0; i < 3; i++) CHECK(three[i] == 220 && halves[i] == 300 * i);
  for (int i = 0; i < 11; i++) CHECK(eleven[i] == (i < 8 ? 60 : 120));
  return finish();
}
