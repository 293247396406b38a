; The arrays for each thread shrink to the largest block of any kernel. Others stay.
target triple = "amdgcn-amd-amdhsa"

; AFTER-NOT: per_thread
; AFTER: @other = internal addrspace(3) global [8192 x i8] undef
; AFTER: @gcnrt.icvs = internal addrspace(3) global [1536 x i8] undef, align 8
@gcnrt.per_thread.icvs = internal addrspace(3) global [8192 x i8] undef, align 8
@other = internal addrspace(3) global [8192 x i8] undef

; AFTER: store i64 0, ptr addrspace(3) @gcnrt.icvs
define amdgpu_kernel void @small() "amdgpu-flat-work-group-size"="1,64" {
  store i64 0, ptr addrspace(3) @gcnrt.per_thread.icvs
  ret void
}

define amdgpu_kernel void @large() "amdgpu-flat-work-group-size"="1,192" {
  ret void
}
; BEFORE: @gcnrt.per_thread.
