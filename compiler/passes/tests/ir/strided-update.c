// HOST
void run(int *values, int count) {
#pragma omp target update to(values[1 : count : 2])
}

// BEFORE: alloca [{{[0-9]}} x %struct.descriptor_dim]
// BEFORE: store i64 %{{[0-9]+}}, ptr
// AFTER: alloca [{{[0-9]+}} x i64]
// AFTER: store i64 -1, ptr
// AFTER: call void @__tgt_target_data_update_mapper(
