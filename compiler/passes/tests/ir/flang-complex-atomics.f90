subroutine add(total)
  complex(8) :: total
  !$omp target map(total)
  !$omp atomic
  total = total + (1, 2)
  !$omp end target
end subroutine

! BEFORE: call void @__atomic_load(i64 {{8|16}}, ptr {{[^,]*}}, ptr addrspace(5)
! AFTER: call void @__atomic_load(i64 16, ptr {{[^,]*}}, ptr %
! AFTER: call i1 @__atomic_compare_exchange(i64 16,
