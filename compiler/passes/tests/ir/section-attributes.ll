target triple = "amdgcn-amd-amdhsa"
target datalayout = "e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-i64:64-n32:64-S32-A5-G1"

define void @function() section "llvm:noinline \22frame-pointer\22=\22all\22" {
  ret void
}

; BEFORE: section "llvm:
; AFTER: define void @function() #0 {
; AFTER: attributes #0 = { noinline "frame-pointer"="all" }
