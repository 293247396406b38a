target triple = "amdgcn-amd-amdhsa"
target datalayout = "e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-i64:64-n32:64-S32-A5-G1"

define amdgpu_kernel void @few(i64) noinline optnone {
  ret void
}

define amdgpu_kernel void @many(
    i64, i64, i64, i64, i64, i64, i64, i64, i64, i64, i64, i64, i64, i64, i64, i64, i64,
    i64, i64, i64, i64, i64, i64, i64, i64, i64, i64, i64, i64, i64, i64, i64, i64) noinline optnone {
  ret void
}

; BEFORE-NOT: Attrs: noinline{{$}}
; AFTER: Attrs: noinline optnone
; AFTER-NEXT: @few
; AFTER: Attrs: noinline{{$}}
; AFTER-NEXT: @many
