; flang passes and returns a `complex(4)` as [2 x float], which rustc cannot say. Each function here repacks the
; arguments and the result for one in Rust, or for one of the program's.

define [2 x float] @gcnrt.as_array({ float, float } %pair) alwaysinline {
  %real = extractvalue { float, float } %pair, 0
  %imaginary = extractvalue { float, float } %pair, 1
  %half = insertvalue [2 x float] poison, float %real, 0
  %array = insertvalue [2 x float] %half, float %imaginary, 1
  ret [2 x float] %array
}

declare { float, float } @gcnrt.divide_complex4(float, float, float, float)

define [2 x float] @__divsc3(float %a, float %b, float %c, float %d) {
  %pair = call { float, float } @gcnrt.divide_complex4(float %a, float %b, float %c, float %d)
  %quotient = call [2 x float] @gcnrt.as_array({ float, float } %pair)
  ret [2 x float] %quotient
}

; The operation of a `reduce`, which takes its arguments by reference or by value.
define void @gcnrt.combine_complex4(ptr %operation, ptr %result, ptr %left, ptr %right) alwaysinline {
  %value = call [2 x float] %operation(ptr %left, ptr %right)
  store [2 x float] %value, ptr %result
  ret void
}

define void @gcnrt.combine_complex4_values(ptr %operation, ptr %result, ptr %left, ptr %right) alwaysinline {
  %a = load [2 x float], ptr %left
  %b = load [2 x float], ptr %right
  %value = call [2 x float] %operation([2 x float] %a, [2 x float] %b)
  store [2 x float] %value, ptr %result
  ret void
}
