// What the C library cannot do, or must not, stops the kernel with a message.
// @flags -D_FORTIFY_SOURCE=2
// @arch gfx90a
// @opt 2
// @exit nonzero
// @variant overflow
// @args 0
// @stderr buffer overflow detected
// @variant formatted-overflow
// @args 1
// @stderr buffer overflow detected
// @variant numbered-argument
// @args 2
// @stderr scanf on a device has no
// @variant null-stream
// @args 3
// @stderr used a null stream
// @variant quick-exit
// @args 4
// @exit 9
#include "conformance.h"
#include <string.h>

int main(int argc, char **argv) {
  int kind = atoi(argv[1]);
#pragma omp target
  {
    char small[4] = "", large[9] = "12345678";
    if (kind == 0) memcpy(small, large, 3 + argc);
    if (kind == 1) sprintf(small, "%d", 500 * argc);
    if (kind == 2) sscanf(large, "%1$3s", small);
    if (kind == 3) fgetc(fopen("", "r"));
    if (kind == 4) quick_exit(9);
    puts(small);
  }
  return finish();
}
