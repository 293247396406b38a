; BEFORE: call void @walk(ptr addrspacecast (ptr addrspace(4) @text to ptr))
; AFTER: [[HIDDEN:%.*]] = call ptr @llvm.ptr.annotation
; AFTER: call void @walk(ptr [[HIDDEN]])
target triple = "amdgcn-amd-amdhsa"

@text = private addrspace(4) constant [3 x i8] c"%d\00"

define void @walk(ptr %text) {
  ret void
}

define void @caller() {
  call void @walk(ptr addrspacecast (ptr addrspace(4) @text to ptr))
  ret void
}
