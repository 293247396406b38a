// A child of `fork` exits quietly, and is stopped with a message if it offloads.
// @run --rocm
// @variant mended
// @variant offloads
// @args offloads
// @stderr a child of `fork` cannot use its parent's devices
// @variant unmended
// @flags --disable-pass=forked-child
// @arch gfx90a
// @opt 2
// @exit 1
// @stderr the check on line
#include "conformance.h"
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

static int count(int n) {
  int sum = 0;
#pragma omp target teams distribute parallel for reduction(+ : sum)
  for (int i = 0; i < n; i++) sum++;
  return sum;
}

int main(int argc, char **argv) {
  int status;
  CHECK(count(10) == 10);
  setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
  if (!fork()) exit(argc > 1 ? count(20) : 5);
  wait(&status);
  CHECK(WIFEXITED(status) && WEXITSTATUS(status) == (argc > 1 ? 1 : 5));
  CHECK(count(30) == 30);
  return finish();
}
