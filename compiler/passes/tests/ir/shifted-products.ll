target triple = "amdgcn-amd-amdhsa"

; BEFORE: %twice = shl nsw i32 %x, 1
; AFTER-LABEL: @fixed_point
; AFTER-NEXT: [[PLAIN:%.*]] = mul i32 %x, %y
; AFTER-NEXT: [[TWICE:%.*]] = shl i32 [[PLAIN]], 1
; AFTER-NEXT: ashr i32 [[TWICE]], 12
define i32 @fixed_point(i32 %x, i32 %y) {
  %twice = shl nsw i32 %x, 1
  %product = mul nsw i32 %y, %twice
  %result = ashr i32 %product, 12
  ret i32 %result
}

; The first shift would stay, so nothing would be saved.
; AFTER-LABEL: @square
; AFTER-NEXT: %twice = shl
define i32 @square(i32 %x) {
  %twice = shl i32 %x, 1
  %product = mul i32 %twice, %twice
  %result = lshr i32 %product, 12
  ret i32 %result
}
