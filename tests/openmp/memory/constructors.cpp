// The heap, its growth and printf work in constructors and destructors, where no OpenMP state exists.
// @stdout constructed 3 on the device
// @stdout destroyed 3 on the device
#include "conformance.h"

#pragma omp begin declare target
static void set(int *number, int value) { *number = value; }

struct Table {
  int *small, *huge;
  Table() : small(new int[10]), huge(new int[5000000]) {
    // Without optimisation, a variable whose address is taken goes to __kmpc_alloc_shared.
    int number;
    set(&number, 3);
    small[9] = huge[4999999] = number;
    say("constructed");
  }
  ~Table() {
    say("destroyed");
    delete[] small;
    delete[] huge;
  }
  void say(const char *what) const {
#ifdef __AMDGPU__
    printf("%s %d on the device\n", what, huge[4999999]);
#endif
  }
};

Table table;
#pragma omp end declare target

int main() {
#pragma omp target
  CHECK(table.small[9] == 3 && table.huge[4999999] == 3);
  return finish();
}
