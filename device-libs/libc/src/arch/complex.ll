; The `float` versions of exports/complex.rs. clang passes a `float _Complex` as [2 x i32], which rustc cannot
; say, and the optimiser drops arguments of a call whose types differ from its callee's.

define float @crealf([2 x i32] %z) {
  %bits = extractvalue [2 x i32] %z, 0
  %real = bitcast i32 %bits to float
  ret float %real
}

define float @cimagf([2 x i32] %z) {
  %bits = extractvalue [2 x i32] %z, 1
  %imaginary = bitcast i32 %bits to float
  ret float %imaginary
}

define [2 x i32] @conjf([2 x i32] %z) {
  %bits = extractvalue [2 x i32] %z, 1
  %negated = xor i32 %bits, u0x80000000
  %conjugate = insertvalue [2 x i32] %z, i32 %negated, 1
  ret [2 x i32] %conjugate
}

define float @cabsf([2 x i32] %z) {
  %real = call float @crealf([2 x i32] %z)
  %imaginary = call float @cimagf([2 x i32] %z)
  %wide_real = fpext float %real to double
  %wide_imaginary = fpext float %imaginary to double
  ; The squares of floats are exact as doubles. An infinite part wins over one that is no number.
  %real_square = fmul double %wide_real, %wide_real
  %imaginary_square = fmul double %wide_imaginary, %wide_imaginary
  %sum = fadd double %real_square, %imaginary_square
  %larger = call double @llvm.maxnum.f64(double %real_square, double %imaginary_square)
  %infinite = fcmp oeq double %larger, 0x7FF0000000000000
  %square = select i1 %infinite, double %larger, double %sum
  %wide = call double @llvm.sqrt.f64(double %square)
  %magnitude = fptrunc double %wide to float
  ret float %magnitude
}
