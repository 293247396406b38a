// Prints so many lines from the device, each from a thread of its own.
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
  int lines = atoi(argv[1]);
#pragma omp target teams distribute parallel for
  for (int i = 0; i < lines; i++) printf("line %d\n", i);
}
