// clang crashes on two kinds of reduction. gcnrt names the cause, and its advice works.
// @variant advised
// @flags -DARRAY=pointer -DLENGTH=4
// @variant unmended
// @llvm 22
// @flags -DARRAY=totals -DLENGTH=4 -fno-crash-diagnostics
// @arch gfx90a
// @opt 2
// @link-error reduction-crash.c:29:5: clang crashed in this function, by its fault `reduction-crash`
// @variant unmended-23
// @llvm 23
// @flags -DARRAY=totals -DLENGTH=4
// @arch gfx90a
// @opt 2
// @link-error error:
// @variant run-time-length
// @flags -DARRAY=pointer -DLENGTH=length -fno-crash-diagnostics
// @arch gfx90a
// @opt 2
// @not-with -g
// @link-error by its fault `reduction-crash`
// @variant run-time-length-for-a-debugger
// @llvm 22
// @flags -DARRAY=pointer -DLENGTH=length -g
#include "conformance.h"

int totals[10];

int main(int argc, char **argv) {
  int *pointer = totals, length = 4 * argc;
#pragma omp target teams distribute parallel for reduction(+ : ARRAY[2 : 4])
  for (int i = 0; i < 100; i++) ARRAY[2 + i % 4]++;
#pragma omp target teams distribute reduction(+ : pointer[2 : LENGTH])
  for (int row = 0; row < 4; row++)
#pragma omp parallel for reduction(+ : pointer[2 : LENGTH])
    for (int i = 0; i < 25; i++) pointer[2 + row]++;
  CHECK(totals[1] == 0 && totals[2] == 50 && totals[5] == 50 && totals[6] == 0);
  return finish();
}
