// An environment called NAME, of BYTES bytes. It is in .data if FILL is not zero.
#include "kernel.h"

// The words beside it show a write of the wrong size.
[[gnu::weak]] volatile uint32_t before = FILL, NAME[BYTES / 4] = {[0 ... BYTES / 4 - 1] = FILL}, after = FILL;

uint32_t count_in_constructor;

[[gnu::constructor]] static void construct(void) { count_in_constructor = NAME[1]; }

KERNEL read_back(uint32_t *out) {
  for (int i = 0; i < BYTES / 4; i++)
    *out++ = NAME[i];
  *out++ = before, *out++ = after, *out++ = count_in_constructor;
}
