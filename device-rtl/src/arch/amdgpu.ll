; What rustc cannot say on amdgcn. Each definition has a wrapper in the Rust module named above it.

; --- config.rs: globals that the compiler or the host supplies ---

; Defined in Rust. Declaring it here gives it protected visibility, so that the host finds it.
@__omp_rtl_device_environment = external protected addrspace(1) global i8
@llvm.used = appending addrspace(1) global [1 x ptr] [ptr addrspacecast (ptr addrspace(1) @__omp_rtl_device_environment to ptr)], section "llvm.metadata"

; clang defines these in every object unless it is given -nogpulib. Its definitions come first in the link, and win.
@__omp_rtl_debug_kind = weak hidden addrspace(1) constant i32 0
@__omp_rtl_assume_teams_oversubscription = weak hidden addrspace(1) constant i32 0
@__omp_rtl_assume_threads_oversubscription = weak hidden addrspace(1) constant i32 0
@__omp_rtl_assume_no_thread_state = weak hidden addrspace(1) constant i32 0
@__omp_rtl_assume_no_nested_parallelism = weak hidden addrspace(1) constant i32 0

; --- arch/mod.rs ---

; On gfx1100 to gfx1103 `s_trap 2` does nothing. So a gfx11 wave goes on to do the trap handler's work: it interrupts the
; host with its queue's doorbell and the bit for an abort, and halts. It never comes back, so it may spoil registers.
define void @gcnrt.trap_in_passing() alwaysinline {
  call void asm sideeffect "s_trap 2\0A.if .amdgcn.gfx_generation_number == 11\0As_sendmsg_rtn_b32 s0, sendmsg(MSG_RTN_GET_DOORBELL)\0As_waitcnt lgkmcnt(0)\0As_and_b32 s0, s0, 0x3ff\0As_or_b32 m0, s0, 0x400\0As_sendmsg sendmsg(MSG_INTERRUPT)\0As_sethalt 5\0As_branch -2\0A.endif", ""() nounwind memory(inaccessiblemem: readwrite) "llvm.assume"="ompx_no_call_asm"
  ret void
}

define void @gcnrt.interrupt_host(i32 %event) alwaysinline {
  call void @llvm.amdgcn.s.sendmsg(i32 1, i32 %event)
  ret void
}

define double @gcnrt.reciprocal(double %value) alwaysinline {
  %result = call double @llvm.amdgcn.rcp.f64(double %value)
  ret double %result
}

; --- arch/grid.rs ---

define i128 @gcnrt.implicit_arguments(i64 %offset) alwaysinline {
  %base = call ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr()
  %field = getelementptr inbounds i8, ptr addrspace(4) %base, i64 %offset
  %value = load i128, ptr addrspace(4) %field, align 8, !invariant.load !{}, !noundef !{}
  ret i128 %value
}

; --- arch/sync.rs ---

define void @gcnrt.fence.wave() alwaysinline {
  fence syncscope("wavefront") acq_rel
  ret void
}

define void @gcnrt.release.workgroup() alwaysinline {
  fence syncscope("workgroup") release
  ret void
}

define void @gcnrt.acquire.workgroup() alwaysinline {
  fence syncscope("workgroup") acquire
  ret void
}

define void @gcnrt.release.device() alwaysinline {
  fence syncscope("agent") release
  ret void
}

define void @gcnrt.acquire.device() alwaysinline {
  fence syncscope("agent") acquire
  ret void
}

define void @gcnrt.flush.device() alwaysinline {
  fence syncscope("agent") seq_cst
  ret void
}

define void @gcnrt.aligned_barrier() alwaysinline {
  call void @llvm.amdgcn.s.barrier() "llvm.assume"="ompx_aligned_barrier"
  ret void
}

define i64 @gcnrt.steady_clock() alwaysinline {
  %ticks = call i64 @llvm.readsteadycounter()
  ret i64 %ticks
}

; --- arch/call.rs ---

define i32 @gcnrt.is_private(ptr %address) alwaysinline {
  %private = call i1 @llvm.amdgcn.is.private(ptr %address)
  %result = zext i1 %private to i32
  ret i32 %result
}

; The stack pointer as an address: where a callee finds its first stack argument.
define ptr addrspace(5) @gcnrt.first_stack_argument(ptr addrspace(5) byval(i32) %argument) noinline optnone {
  ret ptr addrspace(5) %argument
}

; Arguments that do not fit in v0 to v30 lie from there on. The stack grows up, so that space is free.
define void @gcnrt.call_with_stack(ptr %callee, ptr %registers, ptr %rest, i32 %rest_bytes) noinline optnone {
  %any = alloca i32, addrspace(5)
  %top = call ptr addrspace(5) @gcnrt.first_stack_argument(ptr addrspace(5) byval(i32) %any)
  call void @llvm.memcpy.p5.p0.i32(ptr addrspace(5) align 4 %top, ptr align 4 %rest, i32 %rest_bytes, i1 true)
  %words = load [31 x i32], ptr %registers, align 4
  call void %callee([31 x i32] %words)
  ret void
}

; --- arch/lds.rs ---

@__omp_rtl_dynamic_lds = external hidden addrspace(3) global [0 x i8], align 16
define ptr @gcnrt.lds.dynamic() alwaysinline { ret ptr addrspacecast (ptr addrspace(3) @__omp_rtl_dynamic_lds to ptr) }
