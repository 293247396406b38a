target triple = "amdgcn-amd-amdhsa"
target datalayout = "e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-i64:64-n32:64-S32-A5-G1"

define amdgpu_kernel void @run(float %number, ptr addrspace(1) %out) {
  %is_positive = fcmp ogt float %number, 0.0
  %sign = select i1 %is_positive, i32 1, i32 -1
  br i1 %is_positive, label %write, label %done
write:
  store i32 %sign, ptr addrspace(1) %out
  br label %done
done:
  ret void
}

; BEFORE: br i1 %is_positive
; AFTER: call i64 @llvm.amdgcn.ballot.i64(i1 %is_positive)
; AFTER: [[ANY:%[0-9]+]] = icmp ne i64
; AFTER-NEXT: br i1 [[ANY]]
