; An access is marked with its variable, unless it may be to several. The program's barrier gets a note.
target triple = "amdgcn-amd-amdhsa"

; AFTER: ".quad \22table\22"
; AFTER-NEXT: variable 0 global 32 c 4 [0:8] table
@table = addrspace(1) global [8 x i32] zeroinitializer
@other = addrspace(1) global [8 x i32] zeroinitializer

; AFTER-LABEL: @__kmpc_barrier
; AFTER: store i32 1, ptr addrspace(1) %element, align 4, !alias.scope
; AFTER-NEXT: asm sideeffect "; gcnrt.note team"
define void @__kmpc_barrier(i64 %index) {
  %element = getelementptr i32, ptr addrspace(1) @table, i64 %index
  store i32 1, ptr addrspace(1) %element
  call void @llvm.amdgcn.s.barrier() "llvm.assume"="ompx_aligned_barrier"
  ret void
}

; AFTER-LABEL: @either
; AFTER: store i32 1, ptr addrspace(1) %array, align 4{{$}}
define void @either(i1 %first) {
  %array = select i1 %first, ptr addrspace(1) @table, ptr addrspace(1) @other
  store i32 1, ptr addrspace(1) %array
  ret void
}
; BEFORE-NOT: gcnrt
