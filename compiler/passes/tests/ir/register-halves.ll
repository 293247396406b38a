target triple = "amdgcn-amd-amdhsa"
target datalayout = "e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-i64:64-n32:64-S32-A5-G1"

define void @like_the_link() {
  ret void
}

define void @with_features() "target-features"="+wavefrontsize64" {
  ret void
}

; LLVM: 23
; BEFORE: "+wavefrontsize64"
; AFTER: @like_the_link() {
; AFTER: "+wavefrontsize64,-real-true16"
