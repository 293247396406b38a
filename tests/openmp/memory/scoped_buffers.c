// Scoped buffers from 16 bytes to 1 MiB are intact, and come from the stack exactly when they fit.
// @variant small
// @env LIBOMPTARGET_STACK_SIZE=8192
// @args 8192
// @variant medium
// @env LIBOMPTARGET_STACK_SIZE=20000
// @args 20000
// @variant large
// @env LIBOMPTARGET_STACK_SIZE=131056
// @args 131056
#include "conformance.h"
#include <gcnrt.h>
#include <stdint.h>

#ifdef __AMDGPU__
#define IS_ON_STACK(pointer) __builtin_amdgcn_is_private((__attribute__((address_space(0))) void *)(uintptr_t)(pointer))
#else
#define IS_ON_STACK(pointer) 0
#endif

// Without optimisation the runtime measures from frames of its own, a little further up than ours.
#ifdef __OPTIMIZE__
enum { SLACK = 0 };
#else
enum { SLACK = 128 };
#endif

struct request {
  size_t size;
  int on_stack;
};

#pragma omp begin declare target
// Writes over the stack just beyond its caller.
__attribute__((noinline)) static void scribble(void) {
  volatile int junk[128];
  for (int i = 0; i < 128; i++) junk[i] = -1;
}

static void use(void *buffer, void *context) {
  struct request *request = context;
  volatile unsigned char *bytes = buffer;
  size_t step = request->size / 200 + 1, last = request->size - 1;
  for (size_t i = 0; i < last; i += step) bytes[i] = i + omp_get_thread_num();
  bytes[last] = 0x5a;
  scribble();
  for (size_t i = 0; i < last; i += step) CHECK(bytes[i] == (unsigned char)(i + omp_get_thread_num()));
  CHECK(bytes[last] == 0x5a && (uintptr_t)buffer % 16 == 0);
  request->on_stack = IS_ON_STACK(buffer);
}

// Asks for `size` bytes; or if that is 0, for `beyond` more than there is room for.
__attribute__((noinline)) static int ask(struct request *request, size_t size, long beyond) {
  size_t before = gcnrt_stack_remaining(), room = before - GCNRT_STACK_MARGIN;
  request->size = size ? size : room + beyond;
  request->on_stack = -1;
  CHECK(gcnrt_with_buffer(request->size, use, request));
  CHECK(gcnrt_stack_remaining() == before);
  if (request->size > room) CHECK(request->on_stack == 0);
  if (request->size <= room - SLACK) CHECK(request->on_stack == 1);
  return request->on_stack;
}
#pragma omp end declare target

int main(int argc, char **argv) {
  size_t stack = atol(argv[argc - 1]);
#pragma omp target parallel num_threads(4)
  {
    struct request request;
    CHECK(gcnrt_stack_size() == stack && gcnrt_stack_remaining() < stack);
    // The lanes ask for different sizes at once, so some get the stack while others get the heap.
    for (size_t size = 16 << omp_get_thread_num(); size <= 1 << 20; size *= 2) ask(&request, size, 0);
    CHECK(ask(&request, 0, -SLACK) == 1 && ask(&request, 0, 1) == 0);
    request.on_stack = -1;
    CHECK(!gcnrt_with_buffer(SIZE_MAX, use, &request) && request.on_stack == -1);
  }
  return finish();
}
