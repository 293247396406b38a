! NEEDS: flang-sequential-part
! BEFORE-NOT: __kmpc_alloc_shared
! BEFORE: call void @__kmpc_copyprivate
! AFTER: call ptr @__kmpc_alloc_shared
! AFTER: call void @__kmpc_copyprivate
subroutine shift(a)
  !$omp declare target
  real :: a(100)
  !$omp workshare
  a = a(100:1:-1) + 1
  !$omp end workshare
end subroutine
! LLVM: 22
