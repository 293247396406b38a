target triple = "amdgcn-amd-amdhsa"
target datalayout = "e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-i64:64-n32:64-S32-A5-G1"

define void @walk(ptr %text, i1 %more) {
start:
  br label %outer
outer:
  %word = phi ptr [ %text, %start ], [ %next_word, %inner ]
  %second = getelementptr i8, ptr %word, i64 1
  %next_word = getelementptr i8, ptr %word, i64 8
  br label %inner
inner:
  %letter = phi ptr [ %second, %outer ], [ %next, %inner ]
  %next = getelementptr i8, ptr %letter, i64 1
  br i1 %more, label %inner, label %outer
}

; BEFORE: %letter = phi ptr [ %second, %outer ]
; AFTER: %word = phi ptr [ %text, %start ], [ %next_word, %inner ]
; AFTER: [[BLURRED:%[0-9]+]] = getelementptr i8, ptr %second, i32 %
; AFTER: %letter = phi ptr [ [[BLURRED]], %outer ], [ %next, %inner ]
