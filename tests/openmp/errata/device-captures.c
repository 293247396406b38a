// A variable that a region uses only when it is compiled for the device is refused, unless a clause names it.
// @arch gfx90a
// @opt 2
// @variant mended
// @flags -DCLAUSE=
// @link-error device-captures.c:23: this region uses a variable only in its code for the device
// @variant named
// @flags -DCLAUSE=firstprivate(sent)
// @variant unmended
// @flags --disable-pass=device-captures -DCLAUSE=
// @simulator-only hardware reads whatever follows the arguments
// @exit nonzero
#include "conformance.h"

#ifdef __AMDGPU__
#define ON_DEVICE(value) (value)
#else
#define ON_DEVICE(value) 0
#endif

int main(int argc, char **argv) {
  int got = 0, sent = argc + 41;
#pragma omp target map(from : got) CLAUSE
  got = ON_DEVICE(sent);
  CHECK(got == 42);
  return finish();
}
