! FLAGS: -g
! BEFORE: define {{.*}}reduction_func"(
! BEFORE: store { double, double } {{.*}}, !dbg
! AFTER: define {{.*}}reduction_func"(
! AFTER-NOT: !dbg
! AFTER: ret void
subroutine add_up(total)
  !$omp declare target
  complex(8) :: total
  !$omp do reduction(+: total)
  do i = 1, 100
    total = total + i
  end do
end subroutine
