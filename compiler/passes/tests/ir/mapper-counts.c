// HOST
// BEFORE: define {{.*}} @.omp_mapper.
// BEFORE: icmp sgt i64 {{.*}}, 1{{$|, !dbg}}
// AFTER: define {{.*}} @.omp_mapper.
// AFTER: call void @__tgt_push_mapper_component(ptr %0, ptr null, ptr null, i64 0, i64 256, ptr null)
// AFTER: icmp sgt i64 {{.*}}, %
struct pair { int first, second; };
#pragma omp declare mapper(struct pair it) map(it.first, it.second)

void enter(struct pair *pair) {
#pragma omp target enter data map(to : pair[0])
}
