target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @ask(ptr %object) {
  %table = load ptr addrspace(1), ptr %object
  %slot = getelementptr ptr, ptr addrspace(1) %table, i64 2
  %method = load ptr, ptr addrspace(1) %slot
  call void %method(ptr %object)
  ret void
}

; BEFORE: call void %method
; AFTER: warning: in `ask`: this virtual call will fault
