target triple = "amdgcn-amd-amdhsa"
target datalayout = "e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-i64:64-n32:64-S32-A5-G1"

define void @letters(i64 %index) {
  %word = alloca [6 x i8], addrspace(5)
  %forward = addrspacecast ptr addrspace(5) %word to ptr
  %second = getelementptr i8, ptr %forward, i64 1
  %either = addrspacecast ptr addrspace(5) %word to ptr
  %any = getelementptr i8, ptr %either, i64 %index
  ret void
}

; BEFORE: %either = addrspacecast ptr addrspace(5) %word
; AFTER: %forward = addrspacecast ptr addrspace(5) %word
; AFTER: [[HELD:%[0-9]+]] = getelementptr {{.*}}i8, ptr addrspace(5) %word, i32 %
; AFTER: %either = addrspacecast ptr addrspace(5) [[HELD]]
