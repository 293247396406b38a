target triple = "amdgcn-amd-amdhsa"
target datalayout = "e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-i64:64-n32:64-S32-A5-G1"

@programs = internal addrspace(1) global [4 x i8] zeroinitializer, section "llvm:lds", align 4
@runtimes = internal addrspace(1) global [4 x i8] zeroinitializer, section "llvm:lds-state", align 4

; BEFORE-NOT: addrspace(3)
; AFTER: @programs = internal addrspace(3) externally_initialized global [4 x i8] undef
; AFTER: @runtimes = internal addrspace(3) global i32 undef
