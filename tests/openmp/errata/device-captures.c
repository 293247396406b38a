// A region gets the right variables although the host's code for it uses fewer, or more, or uses them in another order, and the right teams.
// @variant mended
// @variant shadowed
// @flags -DSHADOWED
// @arch gfx90a
// @opt 0
// @link-error device-captures.c:90: only the device's code for this region uses `sent`, and the host cannot pass it
// @variant unmapped
// @flags -DUNMAPPED
// @arch gfx90a
// @opt 0
// @link-error uses `table`, and the host cannot pass it
// @variant unmended
// @flags --disable-pass=device-captures
// @arch gfx90a
// @opt 2
// @simulator-only hardware reads whatever follows the arguments
// @no-check its kernels read beyond their arguments
// @exit nonzero
#include "conformance.h"

#ifdef __AMDGPU__
#define ON_DEVICE(value) (value)
#define ON_HOST(value) 0
#else
#define ON_DEVICE(value) 0
#define ON_HOST(value) (value)
#endif

double global = 0.5;

static void only_the_device(char small, int sent) {
  double got = 0;
#pragma omp target map(from : got)
  got = ON_DEVICE(sent + small + global);
  CHECK(got == 39.5);
#pragma omp target
  if (ON_DEVICE(sent != 42)) __builtin_trap();
}

static void another_order(int sent, int spare, int length) {
  int got[length];
#pragma omp target firstprivate(sent)
  {
    int first = ON_DEVICE(sent) + ON_HOST(spare);
    got[length - 1] = first;
  }
  CHECK(got[length - 1] == 42);
#pragma omp target nowait map(got)
  got[ON_HOST(spare)] = sent + 1;
#pragma omp taskwait
  CHECK(got[0] == 43);
}

static void only_mapped(void) {
  int table[4] = {1, 2, 3, 4}, room[4] = {5, 6, 7, 8}, *pointer = room, sum = 0, last = 0;
#pragma omp target teams distribute parallel for reduction(+ : sum) lastprivate(last) map(to : table) map(pointer[2 : 2])
  for (int i = 0; i < 4; i++) last = i, sum += ON_DEVICE(table[i]++ + (i > 1 ? pointer[i]++ : 0));
  CHECK(sum == 25 && last == 3 && table[0] == 1 && room[3] == 9);
#ifdef UNMAPPED
#pragma omp target map(sum)
  sum = ON_DEVICE(table[0]);
#endif
}

static void teams_only_on_the_host(int count) {
  int visits[100] = {0}, teams = 0;
#pragma omp target map(visits)
#pragma omp metadirective when(device = {kind(nohost)} : parallel for) default(teams distribute parallel for)
  for (int i = 0; i < 100; i++) {
#pragma omp atomic
    visits[i]++;
  }
  CHECK(visits[0] == 1 && visits[99] == 1);
#pragma omp target teams num_teams(count) reduction(+ : teams)
  teams++;
  CHECK(teams == count);
}

int main(int argc, char **argv) {
  only_the_device(-3, argc + 41);
  another_order(argc + 41, 1, argc + 2);
  only_mapped();
  teams_only_on_the_host(argc + 2);
#ifdef SHADOWED
  int sent = 1;
  {
    int sent = 2;
    // The IR does not say which of the two this is.
#pragma omp target map(from : argc)
    argc = ON_DEVICE(sent);
  }
#endif
  return finish();
}
