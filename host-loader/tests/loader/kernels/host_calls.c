#include "kernel.h"
#include <stddef.h>

extern struct file *stderr;
int printf(const char *, ...), fprintf(struct file *, const char *, ...);
void *malloc(size_t), free(void *), exit(int);

[[gnu::constructor]] static void greet(void) { fprintf(stderr, "hello\n"); }
[[gnu::destructor]] static void part(void) { fprintf(stderr, "goodbye\n"); }

// Lines of every length around the size of a packet.
KERNEL print(int32_t *lengths) { lengths[global_id(0)] = printf("%0*u\n", global_id(0) + 1, global_id(0)); }

// Counts the blocks that can be held at once, up to 8, and frees them.
KERNEL hoard(uint32_t *count, uint64_t bytes) {
  volatile char *blocks[8];
  while (*count < 8 && (blocks[*count] = malloc(bytes)))
    blocks[(*count)++][bytes - 1] = 1;
  for (uint32_t i = 0; i < *count; i++)
    free((void *)blocks[i]);
}

// Each thread sends as many bytes as its number, each of which is 2.
uint64_t __llvm_omp_host_call(void *, void *, size_t);
KERNEL ask(uint64_t *answers, uint64_t function) {
  char bytes[200];
  __builtin_memset(bytes, 2, sizeof bytes);
  answers[global_id(0)] = __llvm_omp_host_call((void *)function, bytes, global_id(0));
}

KERNEL leave(int32_t status) { exit(status); }
