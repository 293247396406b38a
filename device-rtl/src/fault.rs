//! Stopping a kernel that cannot go on, with the reason. This is in every build, unlike [`crate::debug`].

use crate::arch::note::{self, Owner};
use crate::arch::{grid, sync};
use crate::report::{self, Part};
use crate::{config, debug, memory};

/// Stops the kernel, saying where and why.
#[cold]
#[unsafe(link_section = "llvm:noinline norecurse \"gcnrt-few-registers\"")]
pub fn fail(fault: &'static str) -> ! {
    report::fatal(&position(fault, ""))
}

/// Takes memory that the runtime cannot go on without from the heap, or fails with `fault`.
pub fn allocate(bytes: usize, alignment: usize, fault: &'static str) -> *mut u8 {
    let block =
        note::allocation(bytes, Owner::Runtime, || memory::heap::allocate(bytes, alignment));
    if block.is_null() {
        fail(fault);
    }
    block
}

/// Polls until `done`. A right program may wait for any time, so only with assertions on does it fail
/// with `fault` after `seconds`.
pub fn wait_until(done: impl Fn() -> bool, seconds: u64, fault: &'static str) {
    let deadline =
        debug::assertions().then(|| sync::steady_clock() + seconds * config::clock_frequency());
    while !done() {
        if deadline.is_some_and(|deadline| sync::steady_clock() > deadline) {
            fail(fault);
        }
        sync::pause();
    }
}

/// `text` and `end`, after the calling thread's place in the launch.
pub fn position(text: &'static str, end: &'static str) -> [Part<'static>; 7] {
    [
        Part::Text("team "),
        Part::Unsigned(grid::workgroup().into()),
        Part::Text(", thread "),
        Part::Unsigned(grid::thread().into()),
        Part::Text(": "),
        Part::Text(text),
        Part::Text(end),
    ]
}
