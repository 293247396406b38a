int term(int);
int sum(int n) {
  int total = 0;
#pragma omp target teams loop reduction(+ : total)
  for (int i = 0; i < n; i++) total += term(i);
  return total;
}

// BEFORE-NOT: call void @__kmpc_distribute_static_init
// BEFORE: call {{.*}}@term(
// AFTER: call void @__kmpc_distribute_static_init_4u({{.*}}, i32 92,
// AFTER: icmp ule i32
// AFTER: call {{.*}}@term(
