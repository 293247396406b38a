! BEFORE: call void @__kmpc_distribute_for_static_loop_4u
! BEFORE-NOT: call void @__kmpc_distribute_for_static_loop_4u
! BEFORE: urem i32

! AFTER: icmp uge i32 %{{.*}}, 1073741824
! AFTER-COUNT-2: call void @__kmpc_distribute_for_static_loop_4u
! AFTER: call i32 @__gcnrt_short_quotient
subroutine fill(a, n)
  real :: a(n, n)
  !$omp target teams distribute parallel do collapse(2)
  do j = 1, n
    do i = 1, n
      a(i, j) = 0
    end do
  end do
end subroutine
