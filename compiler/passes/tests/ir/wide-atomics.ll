target triple = "amdgcn-amd-amdhsa"

define i128 @add(ptr addrspace(1) %to, ptr %narrow) {
  %old = atomicrmw add ptr addrspace(1) %to, i128 1 monotonic
  %kept = atomicrmw add ptr %narrow, i64 1 monotonic
  ret i128 %old
}

; BEFORE: atomicrmw add ptr addrspace(1) %to, i128
; AFTER: call i128 @__atomic_fetch_add_16(ptr {{.*}}, i128 1, i32 0)
; AFTER: atomicrmw add ptr %narrow, i64
