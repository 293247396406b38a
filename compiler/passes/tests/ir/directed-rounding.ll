target triple = "amdgcn-amd-amdhsa"
target datalayout = "e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-i64:64-n32:64-S32-A5-G1"

define double @upwards(double %x) {
  call void @llvm.set.rounding(i32 2)
  %result = call double @llvm.nearbyint.f64(double %x)
  ret double %result
}

; BEFORE: call double @llvm.nearbyint
; AFTER: call i32 @llvm.get.rounding
; AFTER-NOT: call double @llvm.nearbyint
; AFTER: call double @llvm.ceil
