; `opt` runs the parts in a row, so this shows only that nothing is left hidden at the end.
target triple = "amdgcn-amd-amdhsa"

declare i32 @__kmpc_dispatch_next_4(ptr, i32, ptr, ptr, ptr, ptr)
declare ptr @gcnrt.hidden(ptr)

; BEFORE: %hidden = call ptr @gcnrt.hidden(ptr %stride)
; AFTER-NOT: call ptr @gcnrt.hidden
; AFTER: load i32, ptr %stride
; AFTER-NEXT: call i32 @__kmpc_dispatch_next_4({{.*}}, ptr %stride)
define i32 @next(ptr %last, ptr %lower, ptr %upper, ptr %stride) {
  %hidden = call ptr @gcnrt.hidden(ptr %stride)
  %step = load i32, ptr %hidden
  %more = call i32 @__kmpc_dispatch_next_4(ptr null, i32 0, ptr %last, ptr %lower, ptr %upper, ptr %stride)
  ret i32 %more
}
