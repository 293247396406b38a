// new and delete, virtual calls, containers, and static variables that many threads reach at once.
// @opt 2
#include "conformance.h"
#include <cstdint>
#include <new>
#include <numeric>
#include <vector>

#pragma omp begin declare target
static int constructions, destructions;

struct Shape {
  virtual int sides() const = 0;
  virtual ~Shape() { __atomic_fetch_add(&destructions, 1, __ATOMIC_RELAXED); }
};
struct Triangle : Shape {
  int sides() const override { return 3; }
};
struct alignas(512) Square : Shape {
  int sides() const override { return 4; }
};

struct Squares {
  int of[200];
  Squares() {
    __atomic_fetch_add(&constructions, 1, __ATOMIC_RELAXED);
    for (int i = 0; i < 200; i++) of[i] = i * i;
  }
  ~Squares() { constructions--; }
};

static int square(int number) {
  static Squares squares;
  return squares.of[number];
}

static void work(int i) {
  CHECK(square(199 - i / 2) == (199 - i / 2) * (199 - i / 2));

  Shape *shape = i % 2 ? static_cast<Shape *>(new Square) : new Triangle;
  CHECK(shape->sides() == 3 + i % 2 && reinterpret_cast<uintptr_t>(shape) % (i % 2 ? 512 : 16) == 0);
  delete shape;
  Square *pair = new (std::nothrow) Square[2];
  CHECK(reinterpret_cast<uintptr_t>(pair) % 512 == 0 && pair[1].sides() == 4);
  delete[] pair;

  std::vector<int> numbers;
  for (int n = 0; n <= i % 10; n++) numbers.push_back(n);
  CHECK(std::accumulate(numbers.begin(), numbers.end(), 0) == i % 10 * (i % 10 + 1) / 2);
}
#pragma omp end declare target

int main() {
#pragma omp target teams distribute parallel for num_teams(4) thread_limit(100)
  for (int i = 0; i < 400; i++) work(i);
#pragma omp target
  CHECK(constructions == 1 && destructions == 3 * 400);
  return finish();
}
