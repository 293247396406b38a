; Lets LLVM 19's device runtime serve programs from clang 22 under libomptarget 22, so that
; `cargo xtask bench` can compare with it. These definitions replace the runtime's weak ones.

; The runtime was built for a code object version that the device libraries would name.
@__oclc_ABI_version = weak_odr hidden addrspace(4) constant i32 600

; It allocates from a pool that libomptarget 19 provides and 22 does not: an address and a size.
@pool = internal addrspace(1) global [268435456 x i8] zeroinitializer, align 16
@__omp_rtl_device_memory_pool = protected addrspace(1) global { ptr, i64 }
    { ptr addrspacecast (ptr addrspace(1) @pool to ptr), i64 268435456 }, align 8

; Its diagnostics print through LLVM's C library, and at -O0 those references stay. No workload
; reaches them.
@stdout = weak hidden addrspace(1) global ptr null

define weak hidden i32 @rpc_fprintf(ptr %stream, ptr %format, ptr %arguments, i64 %size) nounwind {
  call void @llvm.trap()
  unreachable
}

; clang 22 passes one more argument, the `strict` modifier of `num_threads`.
declare void @__kmpc_parallel_51(ptr, i32, i32, i32, i32, ptr, ptr, ptr, i64) convergent nounwind

define hidden void @__kmpc_parallel_60(ptr %location, i32 %thread, i32 %condition, i32 %threads,
    i32 %binding, ptr %body, ptr %wrapper, ptr %arguments, i64 %count, i32 %strict)
    alwaysinline convergent nounwind {
  call void @__kmpc_parallel_51(ptr %location, i32 %thread, i32 %condition, i32 %threads,
      i32 %binding, ptr %body, ptr %wrapper, ptr %arguments, i64 %count)
  ret void
}
