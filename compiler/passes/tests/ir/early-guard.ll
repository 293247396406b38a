target triple = "amdgcn-amd-amdhsa"

@shared = internal addrspace(3) global i32 poison
declare i32 @__kmpc_get_hardware_thread_id_in_block()
declare void @__kmpc_barrier_simple_spmd(ptr, i32)

; BEFORE: %is_first = icmp
; BEFORE-NEXT: br i1
; AFTER: %is_first = icmp
; AFTER-NEXT: call void @__kmpc_barrier_simple_spmd(ptr null, i32 %thread)
; AFTER-NEXT: br i1
; AFTER: done:
; AFTER-COUNT-2: call void @__kmpc_barrier_simple_spmd
; AFTER-NEXT: ret i32
define i32 @sequential_part() {
  %old = load i32, ptr addrspace(3) @shared
  %thread = call i32 @__kmpc_get_hardware_thread_id_in_block()
  %is_first = icmp eq i32 %thread, 0
  br i1 %is_first, label %guarded, label %done
guarded:
  store i32 1, ptr addrspace(3) @shared
  br label %done
done:
  call void @__kmpc_barrier_simple_spmd(ptr null, i32 %thread)
  call void @__kmpc_barrier_simple_spmd(ptr null, i32 %thread)
  ret i32 %old
}

; Only thread 0 uses what was read.
; AFTER-LABEL: @update
; AFTER: %is_first = icmp
; AFTER-NEXT: br i1
define void @update() {
  %thread = call i32 @__kmpc_get_hardware_thread_id_in_block()
  call void @__kmpc_barrier_simple_spmd(ptr null, i32 %thread)
  %old = load i32, ptr addrspace(3) @shared
  %new = add i32 %old, 1
  %is_first = icmp eq i32 %thread, 0
  br i1 %is_first, label %guarded, label %done
guarded:
  store i32 %new, ptr addrspace(3) @shared
  br label %done
done:
  call void @__kmpc_barrier_simple_spmd(ptr null, i32 %thread)
  ret void
}
