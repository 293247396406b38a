//! Assertions and call tracing, under [`config::debug_kind`].
//!
//! Without `-fopenmp-target-debug` the kind is the constant 0, and an optimised link keeps none of
//! this. A failed assertion stops the kernel; it is never turned into an optimiser's assumption.

use crate::arch::{grid, sync, wave};
use crate::libc::{self, Part};
use crate::{config, memory};
use gcnrt_abi::environment::debug;

/// Whether assertions are on.
#[inline(always)]
pub fn assertions() -> bool {
    config::debug_kind() & debug::ASSERTIONS != 0
}

/// With assertions on, stops the kernel unless `holds`. `fault` says what went wrong.
#[inline(always)]
pub fn check(holds: impl FnOnce() -> bool, fault: &'static str) {
    if assertions() && !holds() {
        fail(fault);
    }
}

/// Stops the kernel, saying where and why.
#[cold]
#[unsafe(link_section = "llvm:noinline norecurse")]
pub fn fail(fault: &'static str) -> ! {
    libc::fatal(&position(fault, ""))
}

/// Takes memory that the runtime cannot go on without from the heap, or fails with `fault`.
pub fn allocate(bytes: usize, alignment: usize, fault: &'static str) -> *mut u8 {
    let block = memory::heap::allocate(bytes, alignment);
    if block.is_null() {
        fail(fault);
    }
    block
}

/// Polls until `done`, or fails with `fault` once that has taken `seconds`.
pub fn wait_until(done: impl Fn() -> bool, seconds: u64, fault: &'static str) {
    let deadline = sync::steady_clock() + seconds * config::clock_frequency();
    while !done() {
        if sync::steady_clock() > deadline {
            fail(fault);
        }
        sync::pause();
    }
}

/// With tracing on, prints that this wave called `entry_point`.
#[inline(always)]
pub fn trace(entry_point: &'static str) {
    if config::debug_kind() & debug::TRACING != 0 {
        print_call(entry_point);
    }
}

#[cold]
#[unsafe(link_section = "llvm:noinline norecurse")]
fn print_call(entry_point: &'static str) {
    if wave::is_first() {
        libc::report(&position(entry_point, "\n"));
    }
}

fn position(text: &'static str, end: &'static str) -> [Part<'static>; 7] {
    [
        Part::Text("team "),
        Part::Unsigned(grid::block().into()),
        Part::Text(", thread "),
        Part::Unsigned(grid::thread().into()),
        Part::Text(": "),
        Part::Text(text),
        Part::Text(end),
    ]
}
