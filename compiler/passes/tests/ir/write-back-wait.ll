target triple = "amdgcn-amd-amdhsa"
target datalayout = "e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-i64:64-n32:64-S32-A5-G1"

define void @run(ptr %flag) "target-cpu"="gfx942" {
  store atomic i32 1, ptr %flag syncscope("agent") release, align 4
  store atomic i32 2, ptr %flag syncscope("workgroup") release, align 4
  ret void
}

; BEFORE: store atomic i32 1, ptr %flag syncscope("agent") release
; AFTER: fence syncscope("agent") release
; AFTER-NEXT: call void @llvm.amdgcn.s.waitcnt(i32 0)
; AFTER-NEXT: store atomic i32 1, ptr %flag syncscope("agent") monotonic
; AFTER-NEXT: store atomic i32 2, ptr %flag syncscope("workgroup") release
