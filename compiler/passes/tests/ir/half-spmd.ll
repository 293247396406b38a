target triple = "amdgcn-amd-amdhsa"
target datalayout = "e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-i64:64-n32:64-S32-A5-G1"

; The mode says SPMD, but the kernel still asks for the workers' loop.
@kernel_kernel_environment = addrspace(1) constant { { i8, i8, i8, i32, i32 } } { { i8, i8, i8, i32, i32 } { i8 1, i8 0, i8 3, i32 1, i32 256 } }

define amdgpu_kernel void @kernel() "gcnrt-was-generic" {
  ret void
}

; BEFORE: { i8 1, i8 0, i8 3,
; AFTER: error: in `kernel`: LLVM's OpenMP optimiser gave up
