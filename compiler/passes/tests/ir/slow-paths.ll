target triple = "amdgcn-amd-amdhsa"
target datalayout = "e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-i64:64-n32:64-S32-A5-G1"

define void @_ZN4core3fmt5write() {
  ret void
}

define void @_ZN4core3fmt3new() inlinehint {
  ret void
}

; BEFORE-NOT: noinline
; AFTER: attributes #0 = { noinline }
; AFTER: attributes #1 = { inlinehint }
