; flang expects a `complex(4)` back as [2 x float], which rustc cannot say.

declare { float, float } @gcnrt.divide_complex4(float, float, float, float)

define [2 x float] @__divsc3(float %a, float %b, float %c, float %d) {
  %pair = call { float, float } @gcnrt.divide_complex4(float %a, float %b, float %c, float %d)
  %real = extractvalue { float, float } %pair, 0
  %imaginary = extractvalue { float, float } %pair, 1
  %half = insertvalue [2 x float] poison, float %real, 0
  %quotient = insertvalue [2 x float] %half, float %imaginary, 1
  ret [2 x float] %quotient
}
