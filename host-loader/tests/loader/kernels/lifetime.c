#include "kernel.h"

volatile uint32_t digits, *log;

[[gnu::constructor(102)]] static void second(void) { digits = digits * 10 + 2; }
[[gnu::constructor(101)]] static void first(void) { digits = digits * 10 + 1; }
[[gnu::destructor]] static void last(void) { *log = *log * 1000 + digits * 10 + 3; }

KERNEL fail(void) { __builtin_trap(); }
