// A sequential part branches on a variable, and then changes it.
// @run --check
// @not-with --disable-pass=all
// @variant mended
// @variant unmended
// @flags --disable-pass=early-guard
// @arch gfx90a
// @opt 2
// @exit 1
// @stderr data race

int main(int argc, char **argv) {
  int state[2] = {argc, 0}, cells[256] = {0};
#pragma omp target map(state, cells)
  for (int round = 0; round < 4 * argc; round++) {
    if (state[round & 1] == 1) {
      state[round & 1] = 2;
#pragma omp parallel for
      for (int i = 0; i < 256; i++) cells[i]++;
    }
  }
  return cells[0] != 1 || cells[255] != 1;
}
