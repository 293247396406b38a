target triple = "amdgcn-amd-amdhsa"

@length = internal thread_local addrspace(1) global i64 0

define amdgpu_kernel void @keep(i64 %length) {
  store i64 %length, ptr addrspacecast (ptr addrspace(1) @length to ptr)
  ret void
}

; BEFORE: thread_local
; AFTER: error: in `keep`: an AMD GPU has no thread-local variables, such as `length`
