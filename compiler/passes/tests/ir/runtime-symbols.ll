target triple = "amdgcn-amd-amdhsa"
target datalayout = "e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-i64:64-n32:64-S32-A5-G1"

@variable = addrspace(1) global i32 0
@listed = weak addrspace(1) global i32 0

define void @omp_routine() {
  ret void
}

define void @malloc() {
  ret void
}

define void @gcnrt.helper() {
  ret void
}

!gcnrt.protected = !{!0}
!0 = !{!"listed"}

; BEFORE: define void @malloc(
; AFTER: @variable = hidden
; AFTER: @listed = weak protected
; AFTER: define hidden void @omp_routine(
; AFTER: define weak hidden void @malloc(
; AFTER: define internal void @gcnrt.helper(
