//! Calls to gcnrt's function in the host's program, which [`gcnrt_abi::libc`] describes.

use crate::runtime::{self, Alone, Guarded};
use c_text::string::compare;
use core::{ptr, slice};
use gcnrt_abi::hostcall::CALL_FUNCTION;
use gcnrt_abi::libc::{MARK, Order, Request, Service};

/// Texts that have come from the host. They are never freed, so each is kept only once.
static TEXTS: Guarded<*mut Kept> = Guarded::new(ptr::null_mut());

/// A C string follows it.
struct Kept {
    earlier: *mut Kept,
}

/// # Safety
///
/// The words and the texts must be what the service takes.
#[inline(never)]
#[unsafe(link_section = "llvm:noinline norecurse optsize")]
pub unsafe fn ask(alone: &Alone, service: Service, words: [u64; 2], texts: [&[u8]; 2]) -> u64 {
    let function = runtime::__gcnrt_host_function(MARK);
    if function == 0 {
        runtime::fatal(
            c"getenv, strerror, perror, tmpfile, tmpnam, freopen and setvbuf work only in a kernel of a program that gcnrt has linked",
        );
    }
    let order = Order { service, words };
    // SAFETY: an order has no padding, and the caller vouches for what it holds.
    unsafe {
        let order = slice::from_raw_parts((&raw const order).cast(), size_of::<Order>());
        alone.request(&Request {
            opcode: CALL_FUNCTION,
            messages: &[&[order, texts[0], texts[1]]],
            words: Some([function, 0, 0]),
            reply: ptr::null_mut(),
        })
    }
}

/// Sets `errno` to what the last call left on the host. libomptarget alone does not say.
#[inline(never)]
#[unsafe(link_section = "llvm:noinline norecurse optsize")]
pub fn fetch_errno(alone: &Alone) {
    runtime::set_errno(match runtime::__gcnrt_host_function(MARK) {
        0 => runtime::EIO,
        // SAFETY: it takes nothing.
        _ => unsafe { ask(alone, Service::LastError, [0; 2], [&[]; 2]) as i32 },
    });
}

/// A lasting copy of the text that a service answers with, or null if it has none.
///
/// # Safety
///
/// As for [`ask`].
#[inline(never)]
#[unsafe(link_section = "llvm:noinline norecurse optsize")]
pub unsafe fn text(service: Service, word: u64, argument: &[u8]) -> *mut u8 {
    // SAFETY: the address is the host's answer, and the list's blocks are as `Kept` says.
    runtime::alone(|alone| unsafe {
        let address = ask(alone, service, [word, 0], [argument, &[]]);
        if address == 0 {
            return ptr::null_mut();
        }
        let about = |service, offset| ask(alone, service, [address + offset as u64, 0], [&[]; 2]);
        let words = about(Service::Length, 0) as usize / 8 + 1;
        let new = runtime::malloc(size_of::<Kept>() + 8 * words).cast::<Kept>();
        if new.is_null() {
            runtime::fatal(c"the heap has no room for a text from the host");
        }
        let text_of = |kept: *mut Kept| kept.add(1).cast::<u8>();
        for word in 0..words {
            text_of(new).cast::<u64>().add(word).write(about(Service::Peek, 8 * word));
        }
        let mut old = *TEXTS.get(alone);
        while !old.is_null() {
            if compare(text_of(old), text_of(new), usize::MAX, |byte| byte == 0) == 0 {
                runtime::free(new.cast());
                return text_of(old);
            }
            old = (*old).earlier;
        }
        new.write(Kept { earlier: TEXTS.get(alone).replace(new) });
        text_of(new)
    })
}
