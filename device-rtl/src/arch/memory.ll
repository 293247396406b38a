; What rustc cannot say and the memory modules need. Each definition has a wrapper in memory.rs, but for the notes.

; abi::hostcall::HEAP_LIMIT_SYMBOL. rustc would fold the default into its readers.
@__gcnrt_heap_limit = weak protected addrspace(1) externally_initialized global i64 -1

; Rust's atomics may be on host memory, where PCIe has no AND or OR, so those become compare-and-swap loops: 64 rounds
; when a wave's lanes share a word. These promise the device's own memory, and are one instruction.
define i64 @gcnrt.device_fetch_and(ptr %word, i64 %value) alwaysinline {
  %global = addrspacecast ptr %word to ptr addrspace(1)
  %old = atomicrmw and ptr addrspace(1) %global, i64 %value syncscope("agent") monotonic, !amdgpu.no.remote.memory !{}
  ret i64 %old
}

define i64 @gcnrt.device_fetch_or(ptr %word, i64 %value) alwaysinline {
  %global = addrspacecast ptr %word to ptr addrspace(1)
  %old = atomicrmw or ptr addrspace(1) %global, i64 %value syncscope("agent") monotonic, !amdgpu.no.remote.memory !{}
  ret i64 %old
}

define i64 @gcnrt.device_load(ptr %word) alwaysinline {
  %global = addrspacecast ptr %word to ptr addrspace(1)
  %value = load atomic i64, ptr addrspace(1) %global syncscope("agent") monotonic, align 8
  ret i64 %value
}

define void @gcnrt.release.system() alwaysinline {
  fence release
  ret void
}

define i32 @gcnrt.dispatch_u32(i64 %offset) alwaysinline {
  %base = call ptr addrspace(4) @llvm.amdgcn.dispatch.ptr()
  %field = getelementptr inbounds i8, ptr addrspace(4) %base, i64 %offset
  %value = load i32, ptr addrspace(4) %field, !invariant.load !{}
  ret i32 %value
}

; Not inlined, so that its variable lies above every frame of its callers. The second alloca takes nothing, but its
; size is hidden, which marks every kernel that gets here as having a dynamic stack: one that its loader sizes.
define i32 @gcnrt.stack_position() noinline optnone {
  %marker = alloca i32, align 4, addrspace(5)
  %zero = call i32 asm "", "=s,0"(i32 0)
  %nothing = alloca i8, i32 %zero, addrspace(5)
  call void asm sideeffect "", "v"(ptr addrspace(5) %nothing)
  %position = ptrtoint ptr addrspace(5) %marker to i32
  ret i32 %position
}

; The calling convention keeps the stack pointer in s32.
define i32 @gcnrt.stack_pointer() alwaysinline {
  %units = call i32 asm sideeffect "s_mov_b32 $0, s32", "=s"()
  ret i32 %units
}

define void @gcnrt.move_stack_pointer(i32 %units) alwaysinline {
  %uniform = call i32 @llvm.amdgcn.readfirstlane.i32(i32 %units)
  call void asm sideeffect "s_add_u32 s32, s32, $0", "s,~{scc},~{memory}"(i32 %uniform)
  ret void
}

define ptr @gcnrt.stack_address(i32 %position) alwaysinline {
  %private = inttoptr i32 %position to ptr addrspace(5)
  %flat = addrspacecast ptr addrspace(5) %private to ptr
  ret ptr %flat
}

; These two only call on, but their attributes say that they allocate and free. So once inlining has shown that nothing
; reads a block, the optimiser deletes the pair, as it would a malloc and its free.
define noalias align 16 ptr @gcnrt.as_allocation(i64 %size, ptr %allocate)
    noinline norecurse allockind("alloc,uninitialized") allocsize(0) "alloc-family"="gcnrt" {
  %block = call ptr %allocate(i64 %size)
  ret ptr %block
}

define void @gcnrt.as_deallocation(ptr allocptr captures(none) %block, i64 %size, ptr %free)
    noinline norecurse allockind("free") "alloc-family"="gcnrt" {
  call void %free(ptr %block, i64 %size)
  ret void
}

; The notes of note.rs. They are comments, until the plugin makes records of them.
; Unless they are amenable to SPMD mode, the optimiser expects a parallel region in each, and keeps the state for that.
; The allocators round which they stand rule that mode out by themselves.
define void @gcnrt.note.allocating(i64 %bytes, i32 %owner) alwaysinline {
  ; In halves, since the high one is mostly a constant, and then takes no register.
  %low = trunc i64 %bytes to i32
  %shifted = lshr i64 %bytes, 32
  %high = trunc i64 %shifted to i32
  call void asm sideeffect "; gcnrt.note allocating $0 $1 $2", "iv,iv,iv"(i32 %low, i32 %high, i32 %owner) nosync nounwind willreturn nocallback memory(argmem: readwrite, inaccessiblemem: readwrite) "llvm.assume"="ompx_no_call_asm,ompx_spmd_amenable"
  ret void
}

define void @gcnrt.note.resizing(ptr %block, i64 %bytes) alwaysinline {
  call void asm sideeffect "; gcnrt.note resizing $0 $1", "v,iv"(ptr %block, i64 %bytes) nosync nounwind willreturn nocallback memory(argmem: readwrite, inaccessiblemem: readwrite) "llvm.assume"="ompx_no_call_asm,ompx_spmd_amenable"
  ret void
}

define void @gcnrt.note.allocated(ptr %block) alwaysinline {
  call void asm sideeffect "; gcnrt.note allocated $0", "v"(ptr %block) nosync nounwind willreturn nocallback memory(argmem: readwrite, inaccessiblemem: readwrite) "llvm.assume"="ompx_no_call_asm,ompx_spmd_amenable"
  ret void
}

define void @gcnrt.note.freeing(ptr %block) alwaysinline {
  call void asm sideeffect "; gcnrt.note freeing $0", "v"(ptr %block) nosync nounwind willreturn nocallback memory(argmem: readwrite, inaccessiblemem: readwrite) "llvm.assume"="ompx_no_call_asm,ompx_spmd_amenable"
  ret void
}

define void @gcnrt.note.published() alwaysinline {
  call void asm sideeffect "; gcnrt.note meet", ""() nosync nounwind willreturn nocallback memory(inaccessiblemem: readwrite) "llvm.assume"="ompx_no_call_asm,ompx_spmd_amenable"
  ret void
}

define void @gcnrt.note.freed() alwaysinline {
  call void asm sideeffect "; gcnrt.note freed", ""() nosync nounwind willreturn nocallback memory(argmem: readwrite, inaccessiblemem: readwrite) "llvm.assume"="ompx_no_call_asm,ompx_spmd_amenable"
  ret void
}

define void @gcnrt.note.team(i32 %threads) alwaysinline {
  call void asm sideeffect "; gcnrt.note team $0", "iv"(i32 %threads) convergent nosync nounwind willreturn nocallback memory(inaccessiblemem: readwrite) "llvm.assume"="ompx_no_call_asm,ompx_spmd_amenable"
  ret void
}
