// Assembly that reads a register before its load is complete. Loads of one kind complete in order.
// @run --check
// @flags -g
// @arch gfx90a gfx942 gfx1100
// @opt 2
// @variant global
// @args global
// @variant global-faulty
// @args global faulty
// @exit 1
// @stderr missing wait: v
// @stderr `global_load_
// @stderr waits.c:100
// @variant lds
// @args lds
// @variant lds-faulty
// @args lds faulty
// @exit 1
// @stderr missing wait: v
// @stderr `ds_
// @variant scalar
// @args scalar
// @variant scalar-faulty
// @args scalar faulty
// @exit 1
// @stderr missing wait: s
// @stderr `s_load_
#include "support/twins.h"

// Two loads, a wait for one of them, and a copy of the first's result or, too soon, of the second's.
#define LOAD_TWICE(load, wait, kind, address)                                                                          \
  if (faulty) ASM(load("%1") load("%2") wait "\nv_mov_b32 %0, %2\ns_waitcnt 0" : OPERANDS(kind, address));             \
  else ASM(load("%1") load("%2") wait "\nv_mov_b32 %0, %1\ns_waitcnt 0" : OPERANDS(kind, address))
#define OPERANDS(kind, address) "=v"(copy), "=&" kind(first), "=&" kind(second) : kind(address) : "memory"
#define GLOBAL_LOAD(to) "global_load_dword " to ", %3, off\n"
#define LDS_LOAD(to) "ds_read_b32 " to ", %3\n"

int main(int argc, char **argv) {
  int faulty = IS(2, "faulty"), global = IS(1, "global"), lds = IS(1, "lds"), value = 42, result = 0;
#pragma omp target map(value, result)
  {
    int copy = 0, first, second, *address = &value;
    if (global) {
#line 100
      LOAD_TWICE(GLOBAL_LOAD, "s_waitcnt vmcnt(1)", "v", address);
    } else if (lds) {
      tile()[CELL] = value;
      LOAD_TWICE(LDS_LOAD, "s_waitcnt lgkmcnt(1)", "v", (__attribute__((address_space(3))) int *)&tile()[CELL]);
    } else if (faulty) {
      // Scalar loads are the exception: the second may overtake the first.
      ASM("s_load_dword %1, %3, 0\ns_load_dword %2, %3, 0\ns_waitcnt lgkmcnt(1)\nv_mov_b32 %0, %1\ns_waitcnt 0"
          : OPERANDS("s", address));
    } else {
      ASM("s_load_dword %1, %3, 0\ns_load_dword %2, %3, 0\ns_waitcnt lgkmcnt(0)\nv_mov_b32 %0, %1" : OPERANDS("s", address));
    }
    result = copy;
  }
  CHECK(result == 42);
  return finish();
}
