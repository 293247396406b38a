target triple = "amdgcn-amd-amdhsa"
target datalayout = "e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-i64:64-n32:64-S32-A5-G1"

define ptr @__gcnrt_frame_take(ptr %frame, i64 %bytes, i64 %alignment) {
  ret ptr null
}

define void @run(i64 %length) {
  %array = alloca i32, i64 %length, align 4, addrspace(5)
  %flat = addrspacecast ptr addrspace(5) %array to ptr
  store i32 1, ptr %flat
  ret void
}

; BEFORE: alloca i32, i64 %length
; AFTER: call void @__gcnrt_frame_open(
; AFTER-NOT: alloca i32, i64 %length
; AFTER: [[BLOCK:%[0-9]+]] = call ptr @__gcnrt_frame_take(
; AFTER: store i32 1, ptr [[BLOCK]]
; AFTER: call void @__gcnrt_frame_release(
