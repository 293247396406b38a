; No two of these waves share a SIMD, so registers are free. The stack is still made fixed.
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @kernel() "target-cpu"="gfx90a" "amdgpu-max-num-workgroups"="16,1,1" "amdgpu-flat-work-group-size"="1,256" {
  call void @marked()
  ret void
}

; AFTER: define void @marked() [[MARKED:#[0-9]+]]
define void @marked() "gcnrt-few-registers" {
  ret void
}

; AFTER: attributes [[MARKED]] = { norecurse "gcnrt-few-registers" }
; BEFORE-NOT: norecurse
