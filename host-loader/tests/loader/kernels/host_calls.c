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

KERNEL leave(int32_t status) { exit(status); }
