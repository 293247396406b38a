target triple = "amdgcn-amd-amdhsa"
target datalayout = "e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-i64:64-n32:64-S32-A5-G1"

define i128 @whole(double %x) {
  %result = call i128 @llvm.fptosi.sat.i128.f64(double %x)
  ret i128 %result
}

; BEFORE: call i128 @llvm.fptosi.sat
; AFTER-NOT: call i128
; AFTER: fptosi double %x to i128
; AFTER: i128 170141183460469231731687303715884105727
