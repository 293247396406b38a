; What errata.rs needs and rustc cannot say.

; Whether each work-round is in force. `--disable-pass` links a 0 ahead of the runtime.
@__gcnrt_works_round.guarded-runtime = weak hidden addrspace(1) constant i8 1
@__gcnrt_works_round.regions-in-tasks = weak hidden addrspace(1) constant i8 1
@__gcnrt_works_round.recursive-fork = weak hidden addrspace(1) constant i8 1
@__gcnrt_works_round.stale-select = weak hidden addrspace(1) constant i8 1

; The optimiser knows this name as an entry point that rules out SPMD mode, and no compiler calls it. It is weak so that
; it stays a call until then, and it has an effect so that it is not taken for dead.
define weak hidden void @__kmpc_kernel_prepare_parallel(ptr %unused) nounwind norecurse {
  call void @llvm.sideeffect()
  ret void
}
