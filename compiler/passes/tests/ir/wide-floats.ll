target triple = "amdgcn-amd-amdhsa"
target datalayout = "e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-i64:64-n32:64-S32-A5-G1"

define amdgpu_kernel void @square(ptr %place) {
  %value = load fp128, ptr %place
  %square = fmul fp128 %value, %value
  store fp128 %square, ptr %place
  ret void
}

; BEFORE: fmul fp128
; AFTER: error: in `square`: an AMD GPU cannot compute with
