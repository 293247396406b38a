subroutine run(n, values)
  integer :: n, values(n), i
  !$omp target teams distribute parallel do
  do i = 3, n
    values(i) = 1
  end do
end subroutine

! BEFORE: add i32 %{{[0-9]+}}, 3
! AFTER: call void @llvm.assume(
! AFTER-NEXT: add nuw nsw i32 %0, 3
