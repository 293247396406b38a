// A program and a library that it opens and closes both print and grow their heaps, also at the same time.
// The program frees the library's blocks.
// @library -DLIBRARY
// @arch gfx90a
// @opt 2
// @variant mended
// @run --devices 2
// @stderr-lacks error
// @stdout-has library 3
// @variant while-running
// @args while-running
// @stdout-has library 3
// @variant unmended
// @flags --disable-pass=last-image-served -fopenmp-target-debug=1
// @env LIBOMPTARGET_DEVICE_RTL_DEBUG=1
// @args impatient
// @simulator-only only the simulator names the trap
// @exit nonzero
// @stderr trap
#include <dlfcn.h>
#include <omp.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

// Each round takes more than the heap has so far.
static int work(int round, int lines, int device) {
  int done = 0;
#pragma omp target teams distribute parallel for num_teams(2) thread_limit(4) reduction(+ : done) device(device)
  for (int thread = 0; thread < 8; thread++) {
    char *volatile block = malloc(thread ? 16 : 4 << 20 << round);
    for (int line = 0; line < lines; line++)
#ifdef LIBRARY
      done += block && printf("library %d\n", round) == 10;
#else
      done += block && printf("program %d\n", round) == 10;
#endif
    free(block);
  }
  return done == 8 * lines;
}

#ifdef LIBRARY
int library_work(int round, int lines, int device) { return work(round, lines, device); }

uintptr_t library_block(void) {
  uintptr_t block;
#pragma omp target map(from : block)
  block = (uintptr_t)malloc(100000);
  return block;
}
#else
// A clock frequency of a hundredth makes the wait for the host that much shorter.
static void hurry(void) {
#ifdef __AMDGPU__
  extern uint64_t __omp_rtl_device_environment[];
  __omp_rtl_device_environment[2] /= 100;
#endif
}

int main(int argc, char **argv) {
  char path[4096], mode = argc > 1 ? argv[1][0] : 0;
  snprintf(path, sizeof path, "%s.so", argv[0]);
  int last = omp_get_num_devices() - 1, good = work(0, 1, 0);
  if (mode == 'i') {
#pragma omp target
    hurry();
  }
  for (int round = 1; round <= 3; round++) {
    void *library = 0;
#pragma omp parallel sections num_threads(2) reduction(& : good)
    {
      good &= mode != 'w' || work(round, 300, 0);
#pragma omp section
      usleep(mode == 'w' ? 20000 : 0), library = dlopen(path, RTLD_NOW);
    }
    int (*library_work)(int, int, int) = dlsym(library, "library_work");
#pragma omp parallel for num_threads(4) reduction(& : good)
    for (int i = 0; i < 4; i++) good &= (i % 2 ? library_work : work)(round, 5, i / 2 * last);
    uintptr_t (*library_block)(void) = dlsym(library, "library_block"), block = library_block();
#pragma omp target
    free((void *)block);
    good &= library_block() == block;
    dlclose(library);
    good &= work(round, 1, last);
  }
  return !good;
}
#endif
