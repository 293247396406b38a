subroutine run(total)
  integer :: total
  !$omp target parallel map(total)
  !$omp critical
  total = total + 1
  !$omp end critical
  !$omp end target parallel
end subroutine

! BEFORE-NOT: @llvm.amdgcn.ballot
! BEFORE: call void @__kmpc_critical(
! AFTER-DAG: call {{.*}}@llvm.amdgcn.ballot
! AFTER-DAG: call void @__kmpc_critical(
