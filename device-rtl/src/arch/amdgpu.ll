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

define void @gcnrt.trap_in_passing() alwaysinline {
  call void asm sideeffect "s_trap 2", ""() nounwind memory(inaccessiblemem: readwrite) "llvm.assume"="ompx_no_call_asm"
  ret void
}

; The optimiser knows this name as an entry point that rules out SPMD mode, and no compiler calls it. It is weak so that
; it stays a call until then, and it has an effect so that it is not taken for dead.
define weak hidden void @__kmpc_kernel_prepare_parallel(ptr %unused) nounwind norecurse {
  call void @llvm.sideeffect()
  ret void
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

define void @gcnrt.release.block() alwaysinline {
  fence syncscope("workgroup") release
  ret void
}

define void @gcnrt.acquire.block() alwaysinline {
  fence syncscope("workgroup") acquire
  ret void
}

; On gfx942 and gfx950 a release writes the cache back. llc 22 drops the wait for that when nothing else is in flight,
; so the store that follows could overtake it. Where llc does wait, the two waits become one.
define void @gcnrt.release.device() alwaysinline {
  fence syncscope("agent") release
  call void @llvm.amdgcn.s.waitcnt(i32 0)
  ret void
}

define void @gcnrt.acquire.device() alwaysinline {
  fence syncscope("agent") acquire
  ret void
}

define void @gcnrt.flush.device() alwaysinline {
  fence syncscope("agent") seq_cst
  call void @llvm.amdgcn.s.waitcnt(i32 0)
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

; --- arch/lds.rs: one variable for each thing that the optimiser should be able to delete by itself ---

define i64 @gcnrt.object_size(ptr %object) alwaysinline {
  %size = call i64 @llvm.objectsize.i64.p0(ptr %object, i1 false, i1 true, i1 false)
  ret i64 %size
}

@__omp_rtl_dynamic_lds = external hidden addrspace(3) global [0 x i8], align 16
define ptr @gcnrt.lds.dynamic() alwaysinline { ret ptr addrspacecast (ptr addrspace(3) @__omp_rtl_dynamic_lds to ptr) }

@gcnrt.mode = internal addrspace(3) global i8 undef, align 1
define ptr @gcnrt.lds.mode() alwaysinline { ret ptr addrspacecast (ptr addrspace(3) @gcnrt.mode to ptr) }

@gcnrt.launch = internal addrspace(3) global i64 undef, align 8
define ptr @gcnrt.lds.launch() alwaysinline { ret ptr addrspacecast (ptr addrspace(3) @gcnrt.launch to ptr) }

@gcnrt.may_nest = internal addrspace(3) global i32 undef, align 4
define ptr @gcnrt.lds.may_nest() alwaysinline { ret ptr addrspacecast (ptr addrspace(3) @gcnrt.may_nest to ptr) }

@gcnrt.narrowed = internal addrspace(3) global i32 undef, align 4
define ptr @gcnrt.lds.narrowed() alwaysinline { ret ptr addrspacecast (ptr addrspace(3) @gcnrt.narrowed to ptr) }

@gcnrt.region_size = internal addrspace(3) global [32 x i16] undef, align 2
define ptr @gcnrt.lds.region_size() alwaysinline { ret ptr addrspacecast (ptr addrspace(3) @gcnrt.region_size to ptr) }

@gcnrt.depth = internal addrspace(3) global [1024 x i8] undef, align 1
define ptr @gcnrt.lds.depth() alwaysinline { ret ptr addrspacecast (ptr addrspace(3) @gcnrt.depth to ptr) }

@gcnrt.icvs_changed = internal addrspace(3) global i32 undef, align 4
define ptr @gcnrt.lds.icvs_changed() alwaysinline { ret ptr addrspacecast (ptr addrspace(3) @gcnrt.icvs_changed to ptr) }

@gcnrt.icvs = internal addrspace(3) global [1024 x i64] undef, align 8
define ptr @gcnrt.lds.icvs() alwaysinline { ret ptr addrspacecast (ptr addrspace(3) @gcnrt.icvs to ptr) }

@gcnrt.work = internal addrspace(3) global ptr undef, align 8
define ptr @gcnrt.lds.work() alwaysinline { ret ptr addrspacecast (ptr addrspace(3) @gcnrt.work to ptr) }

@gcnrt.work_size = internal addrspace(3) global i32 undef, align 4
define ptr @gcnrt.lds.work_size() alwaysinline { ret ptr addrspacecast (ptr addrspace(3) @gcnrt.work_size to ptr) }

@gcnrt.arguments = internal addrspace(3) global ptr undef, align 8
define ptr @gcnrt.lds.arguments() alwaysinline { ret ptr addrspacecast (ptr addrspace(3) @gcnrt.arguments to ptr) }

@gcnrt.argument_space = internal addrspace(3) global [32 x ptr] undef, align 8
define ptr @gcnrt.lds.argument_space() alwaysinline { ret ptr addrspacecast (ptr addrspace(3) @gcnrt.argument_space to ptr) }

@gcnrt.gate = internal addrspace(3) global i32 undef, align 4
define ptr @gcnrt.lds.gate() alwaysinline { ret ptr addrspacecast (ptr addrspace(3) @gcnrt.gate to ptr) }

@gcnrt.dispatch = internal addrspace(3) global [4 x i64] undef, align 8
define ptr @gcnrt.lds.dispatch() alwaysinline { ret ptr addrspacecast (ptr addrspace(3) @gcnrt.dispatch to ptr) }

@gcnrt.ticket = internal addrspace(3) global i64 undef, align 8
define ptr @gcnrt.lds.ticket() alwaysinline { ret ptr addrspacecast (ptr addrspace(3) @gcnrt.ticket to ptr) }

@gcnrt.doacross = internal addrspace(3) global ptr undef, align 8
define ptr @gcnrt.lds.doacross() alwaysinline { ret ptr addrspacecast (ptr addrspace(3) @gcnrt.doacross to ptr) }

@gcnrt.broadcast = internal addrspace(3) global ptr undef, align 8
define ptr @gcnrt.lds.broadcast() alwaysinline { ret ptr addrspacecast (ptr addrspace(3) @gcnrt.broadcast to ptr) }

@gcnrt.team_token = internal addrspace(3) global i64 undef, align 8
define ptr @gcnrt.lds.team_token() alwaysinline { ret ptr addrspacecast (ptr addrspace(3) @gcnrt.team_token to ptr) }

@gcnrt.open_events = internal addrspace(3) global i32 undef, align 4
define ptr @gcnrt.lds.open_events() alwaysinline { ret ptr addrspacecast (ptr addrspace(3) @gcnrt.open_events to ptr) }
