// A program's only format has two kinds of conversion.
// @variant mended
// @stdout a 1 on the device
// @variant unmended
// @flags --disable-pass=walked-strings
// @arch gfx90a
// @opt 2
// @exit nonzero
#include <stdio.h>

int main(int argc, char **argv) {
#pragma omp target
  printf("%s %d on the device\n", "a", argc);
}
