target triple = "amdgcn-amd-amdhsa"
target datalayout = "e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-i64:64-n32:64-S32-A5-G1"

define void @letters() {
  %word = alloca [3 x i8], align 1, addrspace(5)
  %number = alloca i64, align 8, addrspace(5)
  ret void
}

; BEFORE: alloca [3 x i8], align 1
; AFTER: alloca [3 x i8], align 2
; AFTER: alloca i64, align 8
