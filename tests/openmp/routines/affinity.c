// A device has no places, and affinity formats report a thread's position.
// @stderr thread 0002 of 3 in team 0
#include "conformance.h"

static int same(const char *a, const char *b) {
  while (*a && *a == *b) a++, b++;
  return *a == *b;
}

int main(void) {
#pragma omp target
  {
    int untouched = -7;
    omp_get_place_proc_ids(0, &untouched), omp_get_partition_place_nums(&untouched);
    CHECK(omp_get_proc_bind() == omp_proc_bind_false && omp_get_num_places() == 0 && untouched == -7);
    CHECK(omp_get_place_num() == -1 && omp_get_place_num_procs(0) == 0 && omp_get_partition_num_places() == 0);

    char text[64];
    omp_set_affinity_format("thread %0.4n of %N in team %{team_num}");
    CHECK(omp_get_affinity_format(text, 7) == 38 && same(text, "thread"));
    CHECK(omp_capture_affinity(NULL, 0, "%.20L") == 20);
#pragma omp parallel num_threads(3) private(text)
#pragma omp masked filter(2)
    {
      CHECK(omp_capture_affinity(text, sizeof text, "%L %a %n %T") == 7 && same(text, "1 0 2 1"));
      omp_display_affinity(NULL);
    }
  }
  return finish();
}
