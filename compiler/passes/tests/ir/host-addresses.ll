target triple = "amdgcn-amd-amdhsa"
target datalayout = "e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-i64:64-n32:64-S32-A5-G1"

@__omp_offloading_entry = addrspace(1) constant ptr @run
declare ptr @__llvm_omp_indirect_call_lookup(ptr)

define void @run(ptr %callee) "target-cpu"="gfx90a" {
  call void %callee(ptr null)
  ret void
}

; BEFORE: call void %callee(
; AFTER: [[OWN:%[0-9]+]] = call ptr @__llvm_omp_indirect_call_lookup(ptr %callee)
; AFTER-NEXT: call void [[OWN]](
