// A library's constructor waits for a kernel while `dlopen` holds the dynamic loader's lock.
// @library -DLIBRARY
// @arch gfx90a
// @opt 2
// @timeout 30
#include <dlfcn.h>
#include <stdio.h>

#ifdef LIBRARY
int total;

__attribute__((constructor)) static void sum(void) {
#pragma omp target teams distribute parallel for num_teams(8) reduction(+ : total)
  for (int i = 0; i < 1000; i++) total += i;
}
#else
int main(int argc, char **argv) {
  char path[4096];
  snprintf(path, sizeof path, "%s.so", argv[0]);
#pragma omp target
  {}
  return *(int *)dlsym(dlopen(path, RTLD_NOW), "total") != 499500;
}
#endif
