//! The calling convention and the stack.

use core::ffi::c_void;
use core::mem::transmute;

/// One argument of an outlined function: a pointer, or an integer of a pointer's size.
pub type Word = *mut c_void;

/// The bytes of arguments that travel in registers: v0 to v30.
const REGISTER_BYTES: usize = 31 * 4;

unsafe extern "C" {
    #[link_name = "gcnrt.is_private"]
    safe fn points_into_stack(address: *const c_void) -> u32;
    #[link_name = "gcnrt.call_with_stack"]
    fn call_with_stack(callee: *const c_void, registers: *const Word, rest: *const u8, bytes: u32);
}

/// Whether `address` points into the stack of whichever thread uses it.
pub fn is_private(address: *const c_void) -> bool {
    points_into_stack(address) != 0
}

/// An address above every frame of the caller and its callers: the stack grows up.
#[inline(never)]
#[unsafe(link_section = "llvm:noinline norecurse")]
pub fn stack_top() -> usize {
    let marker = 0u8;
    (&raw const marker).addr()
}

/// Calls `callee(first, second, rest[0], rest[1], ...)`.
///
/// Up to 32 of `rest`, the call is an ordinary one, which can be inlined when the length is known.
///
/// # Safety
///
/// `callee` must be a function that takes exactly those arguments.
#[inline(always)]
pub unsafe fn spread(callee: *const c_void, first: Word, second: Word, rest: &[Word]) {
    macro_rules! word {
        ($_name:ident) => {
            Word
        };
    }
    macro_rules! by_length {
        ([$($taken:ident)*] $($next:ident $($later:ident)*)?) => {
            if let &[$($taken),*] = rest {
                // SAFETY: the caller vouches for the signature.
                return unsafe {
                    transmute::<*const c_void, extern "C" fn(Word, Word $(, word!($taken))*)>(callee)(
                        first, second $(, $taken)*
                    )
                };
            }
            by_length!(@next [$($taken)*] $($next $($later)*)?);
        };
        (@next [$($taken:ident)*] $next:ident $($later:ident)*) => {
            by_length!([$($taken)* $next] $($later)*)
        };
        (@next [$($taken:ident)*]) => {};
    }
    by_length!([] a0 a1 a2 a3 a4 a5 a6 a7 b0 b1 b2 b3 b4 b5 b6 b7 c0 c1 c2 c3 c4 c5 c6 c7 d0 d1 d2 d3 d4 d5 d6 d7);

    let mut registers = [first; REGISTER_BYTES.div_ceil(size_of::<Word>())];
    registers[1] = second;
    for (register, word) in registers[2..].iter_mut().zip(rest) {
        *register = *word;
    }
    let sent = REGISTER_BYTES - 2 * size_of::<Word>();
    // SAFETY: `rest` has more than 32 words, so it reaches past those that were sent.
    unsafe {
        let (unsent, bytes) = (rest.as_ptr().cast::<u8>().add(sent), size_of_val(rest) - sent);
        call_with_stack(callee, registers.as_ptr(), unsent, bytes as u32);
    }
}
