target triple = "amdgcn-amd-amdhsa"
target datalayout = "e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-i64:64-n32:64-S32-A5-G1"

@counter = internal addrspace(1) global i32 1, section "llvm:lds"

; BEFORE: global i32 1
; AFTER: error: the static `counter` is in LDS, so it must be all zeros
