target triple = "amdgcn-amd-amdhsa"

declare i32 @__kmpc_dispatch_next_4(ptr, i32, ptr, ptr, ptr, ptr)

; BEFORE: call i32 @__kmpc_dispatch_next_4({{.*}}, ptr %stride)
; AFTER: [[NUMBER:%.*]] = ptrtoint ptr %stride to i64
; AFTER: [[HIDDEN:%.*]] = inttoptr i64 [[NUMBER]] to ptr
; AFTER: call i32 @__kmpc_dispatch_next_4({{.*}}, ptr [[HIDDEN]])
define i32 @next(ptr %last, ptr %lower, ptr %upper, ptr %stride) {
  %more = call i32 @__kmpc_dispatch_next_4(ptr null, i32 0, ptr %last, ptr %lower, ptr %upper, ptr %stride)
  ret i32 %more
}
