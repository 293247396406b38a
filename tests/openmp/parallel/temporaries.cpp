// Workers read a sequential part's temporaries and private arrays, however the address reaches them.
// @flags support/spread.cpp
// @not-with --disable-pass=all
#include "conformance.h"
#include "support/spread.h"

template <class Body> void for_each(int count, const Body &body) {
#pragma omp parallel for
  for (int i = 0; i < count; i++) body(i);
}
void fill(int *out, int first) { for_each(COUNT, [=](int i) { out[i] = first + i % 4; }); }

#define PRAGMA(...) _Pragma(#__VA_ARGS__)
#define TEAM(...)                                                   \
  PRAGMA(omp target teams num_teams(1) map(out) firstprivate(four)) \
  { keep_generic_mode(); __VA_ARGS__ }                              \
  for (int i = 0; i < COUNT; i++) CHECK(out[i] == 5 + i % 4), out[i] = 0

int main(int argc, char **) {
  int out[COUNT] = {}, four[4] = {5 * argc, 6, 7, 8};
  TEAM(fill(out, four[0]););
  TEAM(for_each(COUNT, [&](int i) { out[i] = four[i % 4]; }););
  TEAM(int *pointer = four; PRAGMA(omp parallel for) for (int i = 0; i < COUNT; i++) out[i] = pointer[i % 4];);
  TEAM(spread(out, four););
  return finish();
}
