! BEFORE: _exec_mode = {{.*}} i8 3
! BEFORE: call void @__kmpc_distribute_static_loop_4u
! BEFORE: call void @__kmpc_parallel_60({{.*}}, ptr null, ptr %{{.*}}, i64 1, i32 0)

! AFTER: _exec_mode = {{.*}} i8 1
! AFTER: define {{.*}} amdgpu_kernel
! Only `total` is shared. `k` is passed by value.
! AFTER: call ptr @__kmpc_alloc_shared(i64 8)
! AFTER-NOT: call ptr @__kmpc_alloc_shared
! AFTER: call i32 @omp_get_num_teams()
! AFTER: call void @__kmpc_parallel_60({{.*}}_omp_outlined_wrapper, ptr %{{.*}}, i64 2, i32 0)
! AFTER: call void @__kmpc_free_shared
subroutine two_levels(sums)
  real(8) :: sums(4), total
  !$omp target teams distribute private(total)
  do k = 1, 4
    total = 0
    !$omp parallel do reduction(+: total)
    do i = 1, 100
      total = total + k
    end do
    sums(k) = total
  end do
end subroutine
! LLVM: 22
