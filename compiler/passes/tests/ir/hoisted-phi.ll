target triple = "amdgcn-amd-amdhsa"
target datalayout = "e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-i64:64-n32:64-S32-A5-G1"

define i32 @run(i1 %first, i1 %second, i64 %wide) {
entry:
  br i1 %first, label %then, label %else
then:
  br i1 %second, label %join, label %else
else:
  %low = trunc i64 %wide to i32
  br label %join
other:
  br label %join
join:
  %value = phi i32 [ 0, %then ], [ %low, %else ], [ 1, %other ]
  ret i32 %value
}

; BEFORE: [ %low, %else ]
; AFTER: [[ONCE:%[0-9]+]] = call i32 @llvm.annotation{{.*}}(i32 %low,
; AFTER-NEXT: [[TWICE:%[0-9]+]] = call i32 @llvm.annotation{{.*}}(i32 [[ONCE]],
; AFTER: [ [[TWICE]], %else ]
