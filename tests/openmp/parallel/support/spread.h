enum { COUNT = 128 };
// Repeats four numbers, in a parallel region of another file.
void spread(int *out, const int *four);
#pragma omp declare target(spread)
