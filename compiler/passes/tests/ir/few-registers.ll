; A marked function and its callees get the limit, which LLVM doubles on gfx90a. Only one of them
; cannot call itself.
target triple = "amdgcn-amd-amdhsa"

; AFTER: define amdgpu_kernel void @kernel() [[KERNEL:#[0-9]+]]
define amdgpu_kernel void @kernel() "target-cpu"="gfx90a" {
  call void @marked()
  ret void
}

; AFTER: define void @marked() [[MARKED:#[0-9]+]]
define void @marked() "gcnrt-few-registers" {
  call void @callee()
  ret void
}

; AFTER: define void @callee() [[CALLEE:#[0-9]+]]
define void @callee() {
  call void @callee()
  ret void
}

; What this calls may need AGPRs.
; AFTER: define void @calls_a_pointer(ptr %unknown) [[LEFT:#[0-9]+]]
define void @calls_a_pointer(ptr %unknown) "gcnrt-few-registers" {
  call void %unknown()
  ret void
}

; AFTER: attributes [[KERNEL]] = { "target-cpu"="gfx90a" }
; AFTER: attributes [[MARKED]] = { norecurse "amdgpu-agpr-alloc"="0" "amdgpu-num-sgpr"="72" "amdgpu-num-vgpr"="24" "gcnrt-few-registers" }
; AFTER: attributes [[CALLEE]] = { "amdgpu-agpr-alloc"="0" "amdgpu-num-sgpr"="72" "amdgpu-num-vgpr"="24" }
; AFTER: attributes [[LEFT]] = { "gcnrt-few-registers" }
; BEFORE-NOT: amdgpu-num-vgpr
