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

; Applies a function of double precision.
define [2 x float] @gcnrt.in_double(ptr %function, [2 x float] %z) alwaysinline {
  %x = extractvalue [2 x float] %z, 0
  %y = extractvalue [2 x float] %z, 1
  %wide_x = fpext float %x to double
  %wide_y = fpext float %y to double
  %wide = call { double, double } %function(double %wide_x, double %wide_y)
  %wide_real = extractvalue { double, double } %wide, 0
  %wide_imaginary = extractvalue { double, double } %wide, 1
  %real = fptrunc double %wide_real to float
  %imaginary = fptrunc double %wide_imaginary to float
  %half = insertvalue [2 x float] poison, float %real, 0
  %result = insertvalue [2 x float] %half, float %imaginary, 1
  ret [2 x float] %result
}

declare { double, double } @casin(double, double)
define [2 x float] @casinf([2 x float] %z) {
  %result = call [2 x float] @gcnrt.in_double(ptr @casin, [2 x float] %z)
  ret [2 x float] %result
}

declare { double, double } @cacos(double, double)
define [2 x float] @cacosf([2 x float] %z) {
  %result = call [2 x float] @gcnrt.in_double(ptr @cacos, [2 x float] %z)
  ret [2 x float] %result
}

declare { double, double } @catan(double, double)
define [2 x float] @catanf([2 x float] %z) {
  %result = call [2 x float] @gcnrt.in_double(ptr @catan, [2 x float] %z)
  ret [2 x float] %result
}

declare { double, double } @casinh(double, double)
define [2 x float] @casinhf([2 x float] %z) {
  %result = call [2 x float] @gcnrt.in_double(ptr @casinh, [2 x float] %z)
  ret [2 x float] %result
}

declare { double, double } @cacosh(double, double)
define [2 x float] @cacoshf([2 x float] %z) {
  %result = call [2 x float] @gcnrt.in_double(ptr @cacosh, [2 x float] %z)
  ret [2 x float] %result
}

declare { double, double } @catanh(double, double)
define [2 x float] @catanhf([2 x float] %z) {
  %result = call [2 x float] @gcnrt.in_double(ptr @catanh, [2 x float] %z)
  ret [2 x float] %result
}

declare { double, double } @csinh(double, double)
define [2 x float] @csinhf([2 x float] %z) {
  %result = call [2 x float] @gcnrt.in_double(ptr @csinh, [2 x float] %z)
  ret [2 x float] %result
}

declare { double, double } @ccosh(double, double)
define [2 x float] @ccoshf([2 x float] %z) {
  %result = call [2 x float] @gcnrt.in_double(ptr @ccosh, [2 x float] %z)
  ret [2 x float] %result
}
