// Each way for device code to end the program says why, and loses nothing that was printed before.
// @opt 2
// @stdout before
// @variant assert
// @args 0
// @exit nonzero
// @stderr endings.cpp:
// @stderr Assertion `omp_get_thread_num() != 70' failed.
// @variant abort
// @args 1
// @exit nonzero
// @stderr abort was called
// @variant exit
// @args 2
// @exit 7
// @variant pure-virtual
// @args 3
// @exit nonzero
// @stderr a pure virtual function was called
// @variant throw
// @args 4
// @exit nonzero
// @stderr device code threw std::length_error: vector::reserve
// @variant null-stream
// @args 5
// @exit nonzero
// @stderr wrote to a null stream
// @variant empty-function
// @args 6
// @exit nonzero
// @stderr device code threw std::bad_function_call
// @variant library-assertion
// @flags -D_GLIBCXX_ASSERTIONS
// @args 7
// @exit nonzero
// @stderr the C++ library's assertion failed: __n < this->size()
#include "conformance.h"
#include <cassert>
#include <functional>
#include <vector>

#pragma omp begin declare target
struct Base {
  Base() {
    Base *volatile self = this;
    self->act();
  }
  virtual void act() = 0;
};
struct Derived : Base {
  void act() override {}
};
#pragma omp end declare target

int main(int argc, char **argv) {
  int ending = atoi(argv[argc - 1]);
  FILE *none = argc > 9 ? stdout : nullptr;
#pragma omp target is_device_ptr(none)
  {
    puts("before");
    if (ending == 0) {
#pragma omp parallel num_threads(100)
      assert(omp_get_thread_num() != 70);
    }
    if (ending == 1) abort();
    if (ending == 2) exit(7);
    if (ending == 3) Derived{};
    if (ending == 4) std::vector<int>().reserve(-ending);
    if (ending == 5) fputs("lost", none);
    if (ending == 6) std::function<void()>()();
    if (ending == 7) std::vector<int>(1)[ending] = 0;
  }
  return finish();
}
