//! The panic handler: one thread says what happened, and then the kernel is stopped.
//!
//! The message goes to stderr, and stays in a global where `Module::run` finds it. Nothing resets
//! that, since no host launches from an image again once one of its kernels has been stopped.
//!
//! `core::fmt` calls through pointers, which costs a kernel its fixed stack and most of its
//! occupancy. So the build sends failed bounds checks and constant messages to the functions of
//! [`plain`], which write the same text without it.

mod plain;

use core::fmt::{self, Write};
use core::panic::{Location, PanicInfo};
use core::slice;
use core::sync::atomic::Ordering::{Relaxed, SeqCst};
use core::sync::atomic::{AtomicU8, AtomicUsize, fence};

use crate::{grid, print, sys, wave};

unsafe extern "C" {
    safe fn __kmpc_syncwarp(lanes: u64);
}

const CAPACITY: usize = 1024;

/// [`gcnrt_abi::entry::PANIC_SYMBOL`]. It is weak, since an image may hold several Rust crates.
#[unsafe(export_name = "__gcnrt_panic")]
#[linkage = "weak"]
static MESSAGE: [AtomicU8; CAPACITY] = [const { AtomicU8::new(0) }; CAPACITY];

/// The wave that panicked first, counting from 1.
static REPORTER: AtomicUsize = AtomicUsize::new(0);

#[panic_handler]
fn panic(info: &PanicInfo) -> ! {
    stop(info.location(), |text| {
        let _ = write!(text, "{}", info.message());
    })
}

/// Stops the kernel, after one thread has reported what `message` writes.
#[inline(always)]
fn stop(location: Option<&Location>, message: impl FnOnce(&mut Text)) -> ! {
    let this_wave = 1 + grid::team() * grid::threads() + grid::thread() - wave::lane();
    let claim = || REPORTER.compare_exchange(0, this_wave, Relaxed, Relaxed).unwrap_or_else(|n| n);
    let earlier = wave::first(if wave::is_first() { claim() } else { 0 });
    // Stopping the kernel from here would cut the reporter short.
    while earlier != 0 && REPORTER.load(Relaxed) != this_wave {}

    if wave::is_first() {
        report(location, message, earlier == this_wave);
    }
    // The other lanes would stop it too, if they were let run ahead.
    __kmpc_syncwarp(u64::MAX);
    trap()
}

/// Not inlined: on gfx11, llc 22 fails on a call that is laid out after a trap instruction.
#[inline(never)]
#[unsafe(link_section = "llvm:noinline norecurse cold")]
fn trap() -> ! {
    core::intrinsics::abort()
}

/// `again` means that formatting a message has panicked, and is not to be tried once more.
#[inline(always)]
fn report(location: Option<&Location>, message: impl FnOnce(&mut Text), again: bool) {
    let mut text = Text { len: 0, is_cut: false };
    text.numbered("panicked in team ", grid::team());
    text.numbered(", thread ", grid::thread());
    if let Some(location) = location {
        text.push(", at ");
        text.push(location.file());
        text.numbered(":", location.line() as usize);
        text.numbered(":", location.column() as usize);
    }
    if again {
        text.push(", while formatting the message of another panic");
    } else {
        text.push(": ");
        message(&mut text);
    }
    store(text.len, b'\n');
    store(text.len + 1, 0);
    // The host reads the message after a trap, which writes no cache back.
    fence(SeqCst);
    // SAFETY: the array has that many bytes, and no other thread writes them.
    let line = unsafe { slice::from_raw_parts(MESSAGE.as_ptr().cast(), text.len + 1) };
    print::write(sys::stderr, line);
}

/// Appends to [`MESSAGE`] as many whole characters as leave room for a line end and a zero.
///
/// Nothing here may panic: that would be a recursion, and make the stack dynamic.
struct Text {
    len: usize,
    /// Whether a character has not fitted. No later one may take its place.
    is_cut: bool,
}

impl Text {
    const ROOM: usize = CAPACITY - 2;

    #[inline(never)]
    #[unsafe(link_section = "llvm:noinline norecurse cold minsize")]
    fn push(&mut self, text: &str) {
        for byte in text.bytes() {
            // The first byte of a character says how many it has.
            let needed = (byte.leading_ones() as usize).max(1);
            self.is_cut |= self.len + needed > Self::ROOM;
            if self.is_cut {
                return;
            }
            store(self.len, byte);
            self.len += 1;
        }
    }

    /// Appends `label`, and then `number` in decimal.
    #[inline(never)]
    #[unsafe(link_section = "llvm:noinline norecurse cold minsize")]
    fn numbered(&mut self, label: &str, mut number: usize) {
        self.push(label);
        if self.is_cut {
            return;
        }
        let mut end = self.len + 1;
        let mut rest = number / 10;
        while rest != 0 {
            (end, rest) = (end + 1, rest / 10);
        }
        for index in (self.len..end).rev() {
            store(index, b'0' + (number % 10) as u8);
            number /= 10;
        }
        (self.len, self.is_cut) = (end.min(Self::ROOM), end > Self::ROOM);
    }
}

impl Write for Text {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.push(text);
        if self.is_cut { Err(fmt::Error) } else { Ok(()) }
    }
}

fn store(index: usize, byte: u8) {
    if let Some(stored) = MESSAGE.get(index) {
        stored.store(byte, Relaxed);
    }
}
