target triple = "amdgcn-amd-amdhsa"
target datalayout = "e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-i64:64-n32:64-S32-A5-G1"

define <2 x i16> @narrow(<2 x float> %x) {
  %result = call <2 x i16> @llvm.fptosi.sat.v2i16.v2f32(<2 x float> %x)
  ret <2 x i16> %result
}

define i64 @wide(bfloat %x) {
  %result = call i64 @llvm.fptoui.sat.i64.bf16(bfloat %x)
  ret i64 %result
}

define i32 @clamped(float %x) {
  %whole = fptosi float %x to i32
  %result = call i32 @llvm.smax.i32(i32 %whole, i32 -32768)
  ret i32 %result
}

; BEFORE: call <2 x i16> @llvm.fptosi.sat
; BEFORE: fptosi float
; AFTER: call <2 x i32> @llvm.fptosi.sat
; AFTER: splat (i32 -32768)
; AFTER: fpext bfloat %x to float
; AFTER: call i32 @llvm.fptosi.sat.i32.f32(float %x)
