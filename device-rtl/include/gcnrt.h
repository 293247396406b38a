/* gcnrt's functions for device code: the private stack, scoped buffers and team-shared memory.
 *
 * A target region is compiled for the host too. There it has no stack to speak of, and all memory is malloc's. */
#ifndef GCNRT_H
#define GCNRT_H

#include <stddef.h>

/* What a buffer on the stack leaves free for the functions that use it, in bytes. */
#define GCNRT_STACK_MARGIN 2048

/* A function that is lent a buffer. It must not keep the pointer, or give it to another thread. */
typedef void (*gcnrt_buffer_fn)(void *buffer, void *context);

#ifdef __AMDGCN__
#ifdef __cplusplus
extern "C" {
#endif

/* The bytes of stack that this launch gave each thread. */
size_t gcnrt_stack_size(void);

/* How many of them lie beyond the frames that are in use. */
size_t gcnrt_stack_remaining(void);

/* Calls body(buffer, context) with `size` bytes, aligned to 16. They come from the stack if GCNRT_STACK_MARGIN would
 * still remain, and else from the heap. Returns 1; or 0, without the call, if the heap has no room either.
 * Each thread decides for itself, so `body` must hold no barrier. */
int gcnrt_with_buffer(size_t size, gcnrt_buffer_fn body, void *context);

/* Memory that every thread of the team can reach, aligned to 16. The thread that runs the team's sequential code gets
 * it from LDS while that lasts; otherwise it is from the heap. If the heap has no room, the kernel stops. */
void *gcnrt_shared_alloc(size_t size);

/* Frees the calling thread's latest block from gcnrt_shared_alloc, given the same size. */
void gcnrt_shared_free(void *block, size_t size);

/* Only for kernels that are not OpenMP's, before they use the two functions above: one thread of each team calls
 * this, which gives it the LDS, and then the team passes a barrier. */
void gcnrt_shared_init(void);

#ifdef __cplusplus
}
#endif
#else
#include <stdlib.h>

static inline size_t gcnrt_stack_size(void) { return 0; }
static inline size_t gcnrt_stack_remaining(void) { return 0; }

static inline int gcnrt_with_buffer(size_t size, gcnrt_buffer_fn body, void *context) {
  void *buffer = malloc(size ? size : 1);
  if (!buffer) return 0;
  body(buffer, context);
  free(buffer);
  return 1;
}

static inline void *gcnrt_shared_alloc(size_t size) {
  void *block = malloc(size ? size : 1);
  if (!block) abort();
  return block;
}

static inline void gcnrt_shared_free(void *block, size_t size) {
  (void)size;
  free(block);
}

static inline void gcnrt_shared_init(void) {}
#endif

#endif
