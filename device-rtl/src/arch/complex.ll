; The `float` versions of exports/libc/complex.rs. clang passes a `float _Complex` as [2 x i32], which rustc cannot
; say, and the optimiser drops arguments of a call whose types differ from its callee's.

declare double @cabs(double, double)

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
  %wide = call double @cabs(double %wide_real, double %wide_imaginary)
  %magnitude = fptrunc double %wide to float
  ret float %magnitude
}
