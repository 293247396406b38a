subroutine run(total)
  integer :: total
  !$omp target map(total)
  total = 1
  !$omp end target
end subroutine

! BEFORE-NOT: +cumode
! AFTER: "target-features"="{{.*}}+cumode"
