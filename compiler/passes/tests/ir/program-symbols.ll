target triple = "amdgcn-amd-amdhsa"
target datalayout = "e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-i64:64-n32:64-S32-A5-G1"

@variable = addrspace(1) global i32 0

define amdgpu_kernel void @kernel() {
  ret void
}

define void @function() {
  ret void
}

; BEFORE: define void @function(
; AFTER: @variable = protected
; AFTER: define protected amdgpu_kernel void @kernel(
; AFTER: define hidden void @function(
