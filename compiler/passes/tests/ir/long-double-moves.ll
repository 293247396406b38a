target triple = "amdgcn-amd-amdhsa"
target datalayout = "e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-i64:64-n32:64-S32-A5-G1"

define void @copy(ptr %to, ptr %from) {
  %value = load x86_fp80, ptr %from
  store x86_fp80 %value, ptr %to
  ret void
}

; BEFORE: store x86_fp80
; AFTER: [[BITS:%[0-9]+]] = load i80, ptr %from
; AFTER: store i80 [[BITS]], ptr %to
