target triple = "amdgcn-amd-amdhsa"
target datalayout = "e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-i64:64-n32:64-S32-A5-G1"

define <2 x i64> @remainder(<2 x i64> %a, <2 x i64> %b, <2 x i1> %mask) {
  %result = call <2 x i64> @llvm.masked.urem.v2i64(<2 x i64> %a, <2 x i64> %b, <2 x i1> %mask)
  ret <2 x i64> %result
}

; LLVM: 23
; BEFORE: call <2 x i64> @llvm.masked.urem
; AFTER: [[SAFE:%.*]] = select <2 x i1> %mask, <2 x i64> %b, <2 x i64> splat (i64 1)
; AFTER-NEXT: urem <2 x i64> %a, [[SAFE]]
