//! The rest of `<stdlib.h>`, and `nan`, which reads a number too.

use super::terminated;
use crate::input::{Input, Number, Text};
use crate::integer::{self, Syntax};
use crate::random::Generator;
use crate::real::{self, Format};
use crate::runtime::{EINVAL, ERANGE, Guarded, alone, set_errno};
use crate::{file, host, sort};
use c_text::standard;
use core::ptr;
use gcnrt_abi::libc::{FileCall, Service};

type Comparison = unsafe extern "C" fn(*const u8, *const u8) -> i32;

#[repr(C)]
struct Division<T> {
    quotient: T,
    remainder: T,
}

/// One sequence for all threads.
static RANDOM: Guarded<Generator> = Guarded::new(Generator::new(1));

aliases! {
    fn [strtol strtoll strtoimax](string: *const u8, end: *mut *const u8, base: u32) -> u64 {
        to_integer(string, end, Syntax { base, is_signed: true, has_binary: false })
    }

    fn [strtoul strtoull strtoumax](string: *const u8, end: *mut *const u8, base: u32) -> u64 {
        to_integer(string, end, Syntax { base, is_signed: false, has_binary: false })
    }

    fn [__isoc23_strtol __isoc23_strtoll](string: *const u8, end: *mut *const u8, base: u32) -> u64 {
        to_integer(string, end, Syntax { base, is_signed: true, has_binary: true })
    }

    fn [__isoc23_strtoul __isoc23_strtoull](string: *const u8, end: *mut *const u8, base: u32) -> u64 {
        to_integer(string, end, Syntax { base, is_signed: false, has_binary: true })
    }

    fn [atol atoll](string: *const u8) -> u64 {
        strtol(string, ptr::null_mut(), 10)
    }

    fn [ldiv lldiv](value: i64, by: i64) -> Division<i64> {
        Division { quotient: value.wrapping_div(by), remainder: value.wrapping_rem(by) }
    }
}

standard! {
    fn atoi(string: *const u8) -> i32 {
        atol(string) as i32
    }

    fn strtod(string: *const u8, end: *mut *const u8) -> f64 {
        f64::from_bits(to_number(string, end, |input| Some(real::read(input, Format::DOUBLE)?.0)))
    }

    fn strtof(string: *const u8, end: *mut *const u8) -> f32 {
        f32::from_bits(to_number(string, end, |input| Some(real::read(input, Format::SINGLE)?.0)) as u32)
    }

    fn atof(string: *const u8) -> f64 {
        strtod(string, ptr::null_mut())
    }

    fn nan(tag: *const u8) -> f64 {
        f64::from_bits(Format::DOUBLE.tagged_nan(&mut Input::new(Text::new(tag))))
    }

    fn nanf(tag: *const u8) -> f32 {
        f32::from_bits(Format::SINGLE.tagged_nan(&mut Input::new(Text::new(tag))) as u32)
    }

    fn rand() -> i32 {
        alone(|alone| (*RANDOM.get(alone)).draw())
    }

    fn srand(seed: u32) {
        alone(|alone| *RANDOM.get(alone) = Generator::new(seed))
    }

    /// Inlined, so that the comparison is a direct call and the kernel's stack has a known size.
    #[unsafe(link_section = "llvm:alwaysinline")]
    fn qsort(first: *mut u8, count: usize, size: usize, compare: Comparison) {
        sort::sort(&mut Array { first, size, compare }, count)
    }

    #[unsafe(link_section = "llvm:alwaysinline")]
    fn bsearch(key: *const u8, first: *const u8, count: usize, size: usize, compare: Comparison) -> *const u8 {
        let (mut low, mut high) = (0, count);
        while low < high {
            let middle = (low + high) / 2;
            match compare(key, first.add(middle * size)) {
                0 => return first.add(middle * size),
                ..0 => high = middle,
                1.. => low = middle + 1,
            }
        }
        ptr::null()
    }

    fn getenv(name: *const u8) -> *mut u8 {
        host::text(Service::Variable, 0, terminated(name))
    }

    fn system(command: *const u8) -> i32 {
        // Null asks whether there is a shell.
        let line = if command.is_null() { b"exit 0\0" } else { terminated(command) };
        let status = alone(|alone| file::call(alone, FileCall::System, &[&[line]], None)) as i32;
        if command.is_null() { (status == 0).into() } else { status }
    }
}

/// clang returns a structure of eight bytes as an array.
#[unsafe(no_mangle)]
#[allow(improper_ctypes_definitions, reason = "the array stands for `div_t`")]
extern "unadjusted" fn div(value: i32, by: i32) -> [i32; 2] {
    [value.wrapping_div(by), value.wrapping_rem(by)]
}

/// # Safety
///
/// As for `strtol`.
unsafe fn to_integer(string: *const u8, end: *mut *const u8, syntax: Syntax) -> u64 {
    if syntax.base == 1 || syntax.base > 36 {
        set_errno(EINVAL);
        return 0;
    }
    // SAFETY: the caller vouches for both.
    unsafe { to_number(string, end, |input| integer::read(input, syntax)) }
}

/// # Safety
///
/// `string` must be a C string, and `end` null or writable.
unsafe fn to_number(
    string: *const u8,
    end: *mut *const u8,
    read: impl FnOnce(&mut Input<Text>) -> Option<Number>,
) -> u64 {
    // SAFETY: the caller vouches for it.
    let mut input = Input::new(unsafe { Text::new(string) });
    input.skip_space();
    let number = read(&mut input).unwrap_or(Number { bits: 0, end: 0, is_out_of_range: false });
    if !end.is_null() {
        // SAFETY: the caller vouches for it.
        unsafe { end.write(string.add(number.end)) };
    }
    if number.is_out_of_range {
        set_errno(ERANGE);
    }
    number.bits
}

/// `qsort`'s arguments, for which its caller vouches.
struct Array {
    first: *mut u8,
    size: usize,
    compare: Comparison,
}

impl Array {
    fn item(&self, place: usize) -> *mut u8 {
        self.first.wrapping_add(place * self.size)
    }
}

impl sort::Items for Array {
    #[inline(always)]
    fn is_greater(&mut self, earlier: usize, later: usize) -> bool {
        // SAFETY: both are items of the array.
        unsafe { (self.compare)(self.item(earlier), self.item(later)) > 0 }
    }

    #[inline(always)]
    fn swap(&mut self, one: usize, other: usize) {
        let (one, other) = (self.item(one), self.item(other));
        // SAFETY: both are items of the array, and words are used only where they are aligned.
        unsafe {
            if (self.first.addr() | self.size).is_multiple_of(4) {
                (0..self.size / 4)
                    .for_each(|at| one.cast::<u32>().add(at).swap(other.cast::<u32>().add(at)));
            } else {
                (0..self.size).for_each(|at| one.add(at).swap(other.add(at)));
            }
        }
    }
}
