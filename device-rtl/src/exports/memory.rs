//! Team-shared variables, OpenMP's allocators, and the functions of `gcnrt.h`.

use crate::arch::memory::Borrower;
use crate::debug;
use crate::memory::allocators::{self, Allocator, Trait};
use crate::memory::heap::{self, ALIGN};
use crate::memory::{group, shared, stack};
use core::ffi::c_void;
use core::{ptr, slice};

// These two are never inlined: the optimiser looks for their calls, and replaces most of them with
// a place on the private stack or in LDS.

#[unsafe(no_mangle)]
#[unsafe(link_section = "llvm:noinline norecurse")]
extern "C" fn __kmpc_alloc_shared(size: usize) -> *mut u8 {
    debug::trace("__kmpc_alloc_shared");
    shared::allocate(size)
}

#[unsafe(no_mangle)]
#[unsafe(link_section = "llvm:noinline norecurse")]
unsafe extern "C" fn __kmpc_free_shared(block: *mut u8, size: usize) {
    debug::trace("__kmpc_free_shared");
    // SAFETY: the compiler pairs this with the allocation.
    unsafe { shared::free(block, size) }
}

/// An allocator's handle as the `__kmpc` functions pass it.
type Handle = *const c_void;

export! {
    fn __kmpc_alloc(_thread: i32, size: usize, allocator: Handle) -> *mut u8 {
        allocate_variable(size, ALIGN, allocator)
    }

    fn __kmpc_aligned_alloc(_thread: i32, align: usize, size: usize, allocator: Handle) -> *mut u8 {
        allocate_variable(size, align, allocator)
    }

    fn __kmpc_free(_thread: i32, block: *mut u8, _allocator: Handle) {
        // SAFETY: the compiler pairs this with the allocation.
        unsafe { allocators::free(block) }
    }

    fn __kmpc_init_allocator(_thread: i32, _space: Handle, count: i32, traits: *const Trait) -> Handle {
        // SAFETY: the compiler passes the clause's array and its length.
        ptr::without_provenance(unsafe { new_allocator(count, traits) }.0)
    }

    fn __kmpc_destroy_allocator(_thread: i32, allocator: Handle) {
        // SAFETY: the construct that had it is over.
        unsafe { Allocator(allocator.addr()).destroy() }
    }

    fn omp_init_allocator(_space: usize, count: i32, traits: *const Trait) -> Allocator {
        // SAFETY: OpenMP asks for an array of that length.
        unsafe { new_allocator(count, traits) }
    }

    fn omp_destroy_allocator(allocator: Allocator) {
        // SAFETY: OpenMP forbids any later use.
        unsafe { allocator.destroy() }
    }

    fn omp_set_default_allocator(allocator: Allocator) {
        allocator.make_current()
    }

    fn omp_get_default_allocator() -> Allocator {
        Allocator::current()
    }

    fn omp_alloc(size: usize, allocator: Allocator) -> *mut u8 {
        allocator.allocate(size, ALIGN)
    }

    fn omp_aligned_alloc(align: usize, size: usize, allocator: Allocator) -> *mut u8 {
        allocator.allocate(size, align)
    }

    fn omp_calloc(count: usize, size: usize, allocator: Allocator) -> *mut u8 {
        heap::zeroed(count, size, |bytes| allocator.allocate(bytes, ALIGN))
    }

    fn omp_aligned_calloc(align: usize, count: usize, size: usize, allocator: Allocator) -> *mut u8 {
        heap::zeroed(count, size, |bytes| allocator.allocate(bytes, align))
    }

    fn omp_realloc(block: *mut u8, size: usize, allocator: Allocator, _owner: Allocator) -> *mut u8 {
        // SAFETY: OpenMP asks for null or a live block.
        unsafe { allocator.reallocate(block, size) }
    }

    fn omp_free(block: *mut u8, _owner: Allocator) {
        // SAFETY: OpenMP asks for null or a live block.
        unsafe { allocators::free(block) }
    }

    fn gcnrt_stack_size() -> usize {
        stack::size()
    }

    fn gcnrt_stack_remaining() -> usize {
        stack::remaining()
    }

    fn gcnrt_with_buffer(size: usize, body: Borrower, context: *mut c_void) -> i32 {
        // SAFETY: `gcnrt.h` asks the same of its caller.
        unsafe { stack::with_buffer(size, body, context) }.into()
    }

    fn gcnrt_shared_init() {
        shared::reset()
    }

    fn gcnrt_shared_alloc(size: usize) -> *mut u8 {
        shared::allocate(size)
    }

    fn gcnrt_shared_free(block: *mut u8, size: usize) {
        // SAFETY: `gcnrt.h` asks the same of its caller.
        unsafe { shared::free(block, size) }
    }
}

/// The compiler does not test a variable's address, so a failure stops the kernel.
#[inline(always)]
fn allocate_variable(size: usize, align: usize, allocator: Handle) -> *mut u8 {
    let block = Allocator(allocator.addr()).allocate(size.max(1), align);
    if block.is_null() { allocators::out_of_memory(size) } else { block }
}

/// # Safety
///
/// `traits` must point to `count` of them, if that is positive.
unsafe fn new_allocator(count: i32, traits: *const Trait) -> Allocator {
    if count <= 0 {
        return Allocator::new(&[]);
    }
    // SAFETY: the caller vouches for the length.
    Allocator::new(unsafe { slice::from_raw_parts(traits, count as usize) })
}

// Since LLVM 23. The only group that has such memory is the team.
export!(
    fn omp_get_dyn_gprivate_ptr(offset: usize, _group: i32) -> *mut u8 {
        group::block().start.wrapping_add(offset)
    }

    fn omp_get_dyn_gprivate_nofb_ptr(offset: usize, _group: i32) -> *mut u8 {
        let block = group::block();
        if block.is_lds { block.start.wrapping_add(offset) } else { ptr::null_mut() }
    }

    fn omp_get_dyn_gprivate_size(_group: i32) -> usize {
        group::block().bytes
    }

    /// `omp_null_mem_space`, `omp_cgroup_mem_space` or `omp_default_mem_space`.
    fn omp_get_dyn_gprivate_memspace(_group: i32) -> usize {
        match group::block() {
            group::Block { bytes: 0, .. } => 0,
            group::Block { is_lds: true, .. } => 5,
            _ => 99,
        }
    }
);
