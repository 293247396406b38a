//! The panic handler: one thread says what happened, and then the kernel is stopped.
//!
//! The message goes to stderr, and stays in a global where `Module::run` finds it. Nothing resets
//! that, since no host launches from an image again once one of its kernels has been stopped.

use core::fmt::{self, Write};
use core::panic::PanicInfo;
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
    let this_wave = 1 + grid::team() * grid::threads() + grid::thread() - wave::lane();
    let claim = || REPORTER.compare_exchange(0, this_wave, Relaxed, Relaxed).unwrap_or_else(|n| n);
    let earlier = wave::first(if wave::is_first() { claim() } else { 0 });
    // Stopping the kernel from here would cut the reporter short.
    while earlier != 0 && REPORTER.load(Relaxed) != this_wave {}

    if wave::is_first() {
        report(info, earlier == this_wave);
    }
    // The other lanes would stop it too, if they were let run ahead.
    __kmpc_syncwarp(u64::MAX);
    core::intrinsics::abort()
}

/// `again` means that formatting a message has panicked, and is not to be tried once more.
fn report(info: &PanicInfo, again: bool) {
    let mut text = Text { len: 0 };
    let (team, thread) = (grid::team(), grid::thread());
    let _ = write!(text, "panicked in team {team}, thread {thread}");
    if let Some(location) = info.location() {
        let _ = write!(text, ", at {location}");
    }
    let _ = match again {
        true => text.write_str(", while formatting the message of another panic"),
        false => write!(text, ": {}", info.message()),
    };
    MESSAGE[text.len].store(b'\n', Relaxed);
    MESSAGE[text.len + 1].store(0, Relaxed);
    // The host reads the message after a trap, which writes no cache back.
    fence(SeqCst);
    // SAFETY: the array has that many bytes, and no other thread writes them.
    let line = unsafe { slice::from_raw_parts(MESSAGE.as_ptr().cast(), text.len + 1) };
    print::write(sys::stderr, line);
}

/// Appends to [`MESSAGE`] as many whole characters as leave room for a line end and a zero.
struct Text {
    len: usize,
}

impl Write for Text {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        let fits = text.floor_char_boundary(CAPACITY - 2 - self.len);
        for (stored, byte) in MESSAGE.iter().skip(self.len).zip(text.bytes().take(fits)) {
            stored.store(byte, Relaxed);
        }
        self.len += fits;
        if fits == text.len() { Ok(()) } else { Err(fmt::Error) }
    }
}
