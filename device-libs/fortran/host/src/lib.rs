//! The host's half of Fortran's input and output on the device.
//!
//! It becomes one object that the driver links into Fortran programs. libomptarget's server thread
//! runs `serve` for the device, which hands each statement to the program's own flang runtime. So
//! the bytes, the units and the errors are the host's. [`gcnrt_abi::fortran`] describes the requests.

#![no_std]

mod flang;
mod statement;

use core::ffi::{c_char, c_void};
use core::{ptr, slice};
use gcnrt_abi::fortran::{Call, FAILED, MARK_SYMBOL, Request};
use statement::Statement;

unsafe extern "C" {
    safe fn abort() -> !;
    fn realloc(block: *mut c_void, size: usize) -> *mut c_void;
    fn free(block: *mut c_void);
}

/// LLVM's `offloading::EntryTy`.
#[repr(C)]
struct Entry {
    reserved: u64,
    version: u16,
    kind: u16,
    flags: u32,
    address: unsafe extern "C" fn(*const Request) -> u64,
    name: *const c_char,
    size: u64,
    unused: [u64; 2],
}

// SAFETY: nothing writes it, or the name.
unsafe impl Sync for Entry {}

const OPENMP: u16 = 1;
const INDIRECT: u32 = 8;

#[used]
#[unsafe(link_section = "llvm_offload_entries")]
static ENTRY: Entry = Entry {
    reserved: 0,
    version: 1,
    kind: OPENMP,
    flags: INDIRECT,
    address: serve,
    name: MARK_SYMBOL.as_ptr(),
    size: size_of::<u64>() as u64,
    unused: [0; 2],
};

/// A request that is kept until its statement ends, since flang's runtime keeps pointers into it.
/// The steps follow.
#[repr(C)]
struct Kept {
    statement: Statement,
    earlier: *mut Kept,
    request: Request,
}

/// Resizes a block of the C library's, or ends the program.
///
/// # Safety
///
/// `block` must be one, or null.
unsafe fn resize<T>(block: *mut T, bytes: usize) -> *mut T {
    // SAFETY: the caller vouches for the block.
    let block = unsafe { realloc(block.cast(), bytes) };
    if block.is_null() { abort() } else { block.cast() }
}

/// # Safety
///
/// The request must be as the device's half makes them.
unsafe extern "C" fn serve(request: *const Request) -> u64 {
    // SAFETY: so its steps are whole, and its address is one that `run` gave, or lies in that copy.
    unsafe {
        let Request { call, address, bytes } = request.read();
        let address = ptr::with_exposed_provenance_mut::<u8>(address as usize);
        match call {
            Call::Run => {
                let kept = run(request, address.cast());
                let failed = if (*kept).statement.has_failed { FAILED } else { 0 };
                (&raw mut (*kept).request).expose_provenance() as u64 | failed
            }
            Call::Finish => {
                let mut kept = run(request, address.cast());
                let status = (*kept).statement.end();
                while !kept.is_null() {
                    let earlier = (*kept).earlier;
                    free(kept.cast());
                    kept = earlier;
                }
                status as u64
            }
            Call::Peek => address.cast::<u64>().read(),
            Call::Trim => {
                let text = slice::from_raw_parts(address, bytes as usize);
                text.iter().rposition(|&byte| byte != b' ').map_or(0, |last| last as u64 + 1)
            }
            Call::Flush => {
                flang::_FortranAFlush(flang::ALL_UNITS);
                0
            }
        }
    }
}

/// Copies a request and takes its steps, going on from the copy `last` unless that is null.
///
/// # Safety
///
/// As for [`serve`].
unsafe fn run(request: *const Request, last: *mut Request) -> *mut Kept {
    // SAFETY: the new block has room for the steps, and `last` lies in such a block.
    unsafe {
        let bytes = (*request).bytes as usize;
        let (statement, earlier) = if last.is_null() {
            (Statement::NEW, ptr::null_mut())
        } else {
            let earlier = last.byte_sub(core::mem::offset_of!(Kept, request)).cast::<Kept>();
            ((*earlier).statement, earlier)
        };
        let kept = resize::<Kept>(ptr::null_mut(), size_of::<Kept>() + bytes);
        kept.write(Kept { statement, earlier, request: *request });
        let steps = kept.add(1).cast::<u8>();
        steps.copy_from_nonoverlapping(request.add(1).cast(), bytes);
        (*kept).statement.take(steps, bytes);
        kept
    }
}

#[cfg(panic = "abort")]
#[panic_handler]
fn panic(_: &core::panic::PanicInfo) -> ! {
    abort()
}
