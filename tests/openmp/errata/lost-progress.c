// An ordered loop, at the one level at which clang's code asks for chunks in only one place.
// @flags -Oz
// @opt 2
// @variant mended
// @variant unmended
// @flags --disable-pass=lost-progress
// @arch gfx90a
// @exit nonzero
// @simulator-only elsewhere the endless loop may not fault
int main(void) {
  int list[150], used = 0;
#pragma omp target parallel for ordered schedule(dynamic) map(list, used)
  for (long i = 0; i < 150; i++) {
#pragma omp ordered
    list[used++] = i;
  }
  return used != 150 || list[149] != 149;
}
