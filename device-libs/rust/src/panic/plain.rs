//! Stand-ins for `core`'s commonest ways to panic, which need no formatter.
//!
//! The plugin's `plain-panics` pass gives each the calls of the function of `core` that it is named
//! after. Each has that function's parameters, the hidden location included, and its words.

use core::fmt::Arguments;
use core::panic::Location;

use super::stop;

#[unsafe(export_name = "gcnrt.plain.panic_bounds_check")]
#[inline(never)]
#[unsafe(link_section = "llvm:noinline cold \"gcnrt-few-registers\"")]
fn panic_bounds_check(index: usize, len: usize, location: &Location) -> ! {
    let before = "index out of bounds: the len is ";
    two_numbers(before, len, " but the index is ", index, location)
}

#[unsafe(export_name = "gcnrt.plain.slice_index_fail")]
#[inline(never)]
#[unsafe(link_section = "llvm:noinline cold \"gcnrt-few-registers\"")]
fn slice_index_fail(start: usize, end: usize, len: usize, location: &Location) -> ! {
    const OUT_OF_RANGE: &str = " out of range for slice of length ";
    if start > len {
        two_numbers("range start index ", start, OUT_OF_RANGE, len, location)
    } else if end <= len && start > end {
        two_numbers("slice index starts at ", start, " but ends at ", end, location)
    } else {
        two_numbers("range end index ", end, OUT_OF_RANGE, len, location)
    }
}

/// Once this is inlined, the optimiser knows whether the message is a constant.
#[unsafe(export_name = "gcnrt.plain.panic_fmt")]
#[unsafe(link_section = "llvm:alwaysinline")]
#[track_caller]
fn panic_fmt(message: Arguments) -> ! {
    match message.as_str() {
        Some(message) => panic(message, Location::caller()),
        None => core::panicking::panic_fmt(message),
    }
}

#[unsafe(export_name = "gcnrt.plain.panic")]
#[inline(never)]
#[unsafe(link_section = "llvm:noinline cold \"gcnrt-few-registers\"")]
fn panic(message: &str, location: &Location) -> ! {
    stop(Some(location), |text| text.push(message))
}

#[inline(never)]
#[unsafe(link_section = "llvm:noinline cold \"gcnrt-few-registers\"")]
fn two_numbers(before: &str, first: usize, between: &str, second: usize, location: &Location) -> ! {
    stop(Some(location), |text| {
        text.numbered(before, first);
        text.numbered(between, second);
    })
}
