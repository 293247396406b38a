; Calls of `core`'s functions go to stand-ins of the same signature, except from the stand-in itself.
target triple = "amdgcn-amd-amdhsa"

declare void @_RNvNtCs1_4core9panicking9panic_fmt(ptr, ptr, ptr)
declare void @_RNvNtCs1_4core9panicking18panic_bounds_check(i64, ptr)
declare void @gcnrt.plain.panic_bounds_check(i64, i64, ptr)

; AFTER-LABEL: define void @gcnrt.plain.panic_fmt
; AFTER-NEXT: call void @_RNvNtCs1_4core9panicking9panic_fmt
define void @gcnrt.plain.panic_fmt(ptr %template, ptr %arguments, ptr %location) {
  call void @_RNvNtCs1_4core9panicking9panic_fmt(ptr %template, ptr %arguments, ptr %location)
  ret void
}

; AFTER: define void @{{.*}}panic_const_div_by_zero(ptr %location) [[INLINED:#[0-9]+]]
; AFTER-NEXT: call void @gcnrt.plain.panic_fmt(ptr null, ptr null, ptr %location)
define void @_RNvNtNtCs1_4core9panicking11panic_const23panic_const_div_by_zero(ptr %location) noinline {
  call void @_RNvNtCs1_4core9panicking9panic_fmt(ptr null, ptr null, ptr %location)
  ret void
}

; AFTER-LABEL: define void @another_signature
; AFTER-NEXT: call void @_RNvNtCs1_4core9panicking18panic_bounds_check
define void @another_signature() {
  call void @_RNvNtCs1_4core9panicking18panic_bounds_check(i64 0, ptr null)
  ret void
}

; AFTER: attributes [[INLINED]] = { alwaysinline }
; BEFORE-NOT: alwaysinline
