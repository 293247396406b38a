//! Assertions and call tracing, under [`config::debug_kind`].
//!
//! Without `-fopenmp-target-debug` the kind is the constant 0, and an optimised link keeps none of
//! this. A failed assertion stops the kernel; it is never turned into an optimiser's assumption.

use crate::arch::wave;
use crate::fault::{fail, position};
use crate::{config, report};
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

/// With tracing on, prints that this wave called `entry_point`.
#[inline(always)]
pub fn trace(entry_point: &'static str) {
    if config::debug_kind() & debug::TRACING != 0 {
        print_call(entry_point);
    }
}

#[cold]
#[unsafe(link_section = "llvm:noinline norecurse \"gcnrt-few-registers\"")]
fn print_call(entry_point: &'static str) {
    if wave::is_first() {
        report::say(&position(entry_point, "\n"));
    }
}
