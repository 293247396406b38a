// Virtual calls on objects that the host built, and calls through the host's pointers to functions.
// @flags -Wno-openmp-mapping
// @variant mended
// @variant unmended
// @flags --disable-pass=host-addresses
// @arch gfx90a
// @opt 2
// @exit nonzero
// @stderr holds a host address that is not mapped
// @simulator-only a GPU reports a memory fault
#include "conformance.h"

#pragma omp begin declare target
struct Rate {
  int base = 20;
  virtual int value() const { return base; }
};
struct Named {
  virtual char letter() const { return '?'; }
};
struct Doubled : Named, virtual Rate {
  int value() const override { return 2 * base; }
  char letter() const override { return 'D'; }
};
#pragma omp end declare target

int triple(int x) { return 3 * x; }
#pragma omp declare target to(triple) indirect

int main() {
  Doubled object;
  Doubled *volatile whole = &object;
  int (*volatile function)(int) = triple;
#pragma omp target data map(to : object)
  {
    Doubled *mapped = whole;
#pragma omp target parallel num_threads(2) firstprivate(function)
    {
      Rate own, *rate = omp_get_thread_num() ? &own : mapped;
      CHECK(rate->value() == (omp_get_thread_num() ? 20 : 40) && mapped->letter() == 'D' && mapped->base == 20);
      CHECK(function(5) == 15);
    }
  }
  return finish();
}
