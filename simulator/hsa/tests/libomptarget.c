// Each argument names a part of libomptarget's use of HSA. A part prints "ok" if it worked.
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

// Copies of this size lock the host's memory, and smaller ones are staged.
enum { LARGE = 1 << 19 };

// Passes an array through every device, each of which marks a sample of it.
static int relay(int count) {
  int *values = calloc(count, sizeof(int)), devices = omp_get_num_devices(), from = omp_get_initial_device();
  int *source = values, wrong = devices != 3;
  for (int device = 0; device < devices; from = device++) {
    int *copy = omp_target_alloc(count * sizeof(int), device);
    omp_target_memcpy(copy, source, count * sizeof(int), 0, 0, device, from);
#pragma omp target device(device) is_device_ptr(copy)
    for (int i = count - 1; i >= 0; i -= 1000)
      copy[i] = copy[i] * 10 + omp_get_device_num() + 1;
    source = copy;
  }
  omp_target_memcpy(values, source, count * sizeof(int), 0, 0, omp_get_initial_device(), from);
  for (int i = 0; i < count; i++)
    wrong |= values[i] != ((count - 1 - i) % 1000 ? 0 : 123);
  return !wrong;
}

// Many host threads launch at once, over several queues.
static int crowd(void) {
  int total = 0;
#pragma omp parallel for num_threads(12) schedule(static, 1) reduction(+ : total)
  for (int i = 0; i < 600; i++) {
    int twice = i;
#pragma omp target map(twice) device(i % omp_get_num_devices())
    twice *= 2;
    total += twice;
  }
  return total == 599 * 600;
}

// The host may write to the part of an image that kernels may only read.
const int primes[] = {2, 3, 5};
#pragma omp declare target(primes)

static int constant(int index) {
#pragma omp target update to(primes)
#pragma omp target map(index)
  index = primes[index];
  return index == 5;
}

// A kernel follows a pointer to the host's heap, which nothing has mapped.
static int unmapped(void) {
  volatile int *value = calloc(1, sizeof(int));
#pragma omp target is_device_ptr(value)
  *value = 7;
  return *value == 7;
}

static int touch_device_memory(void) {
  volatile int *value = omp_target_alloc(sizeof(int), 0);
  *value = 7;
  return *value == 7;
}

// A child that only exits does so quietly, and one that offloads is stopped.
static int child(int offloads) {
  int status;
  constant(2);
  fflush(stdout);
  if (!fork()) exit(offloads && constant(2) ? 7 : 0);
  wait(&status);
  return WIFEXITED(status) && WEXITSTATUS(status) == offloads && constant(2);
}

int main(int argc, char **argv) {
  while (*++argv) {
    int ok = !strcmp(*argv, "relay")      ? relay(2500) && relay(LARGE)
             : !strcmp(*argv, "crowd")    ? crowd()
             : !strcmp(*argv, "constant") ? constant(2)
             : !strcmp(*argv, "fork")     ? child(0)
             : !strcmp(*argv, "child")    ? child(1)
             : !strcmp(*argv, "unmapped") ? unmapped()
                                          : touch_device_memory();
    puts(ok ? "ok" : "wrong");
  }
}
