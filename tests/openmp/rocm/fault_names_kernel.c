// After a memory fault, libomptarget knows which GPU had it, and so lists the launches.
// @opt 2
// @exit 1
// @stderr memory access fault by GPU 1
// @stderr launched kernel
// @simulator-only a GPU's number depends on the machine
// @no-check the checker's report takes its place
// @variant any
// @variant rocr
// @run --rocm
int main(int argc, char **argv) {
  unsigned long nowhere = 8 * argc;
#pragma omp target
  *(volatile int *)nowhere = 1;
}
