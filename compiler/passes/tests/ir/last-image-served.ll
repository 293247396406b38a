target triple = "amdgcn-amd-amdhsa"

@gcnrt.link = internal addrspace(1) global [3 x i64] zeroinitializer

define amdgpu_kernel void @print(ptr addrspace(1) %to) {
  %first = load volatile i64, ptr addrspace(1) @gcnrt.link
  store i64 %first, ptr addrspace(1) %to
  ret void
}

; BEFORE: @gcnrt.link = internal
; AFTER: @gcnrt.link = linkonce hidden
; AFTER: @__gcnrt_link = protected addrspace(1) global ptr addrspace(1) @gcnrt.link
