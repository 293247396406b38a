//! Compares our results with those of the host's C library, which these tests take to be GNU's.

extern crate std;

use crate::input::{Input, Number, Text};
use crate::integer::{self, Syntax};
use crate::random::Generator;
use crate::real::{self, Format};
use crate::{class, scan, sort};
use c_text::format::Arguments;
use core::ffi::c_char;
use fastrand::Rng;
use std::ffi::CString;
use std::string::String;
use std::vec::Vec;
use std::{format, vec};

unsafe extern "C" {
    safe fn __ctype_b_loc() -> &'static *const u16;
    fn __isoc99_sscanf(text: *const c_char, format: *const c_char, ...) -> i32;
}

fn input(text: &CString) -> Input<Text> {
    // SAFETY: the tests keep the text.
    Input::new(unsafe { Text::new(text.as_ptr().cast()) })
}

/// Up to `most` of the pieces, at random.
fn jumble(rng: &mut Rng, pieces: &str, most: usize) -> String {
    let pieces = Vec::from_iter(pieces.split('|'));
    (0..rng.usize(1..=most)).map(|_| pieces[rng.usize(..pieces.len())]).collect()
}

fn assert_same_number(
    text: &str,
    ours: impl FnOnce(&mut Input<Text>) -> Option<Number>,
    theirs: impl FnOnce(*const c_char, *mut *mut c_char) -> u64,
) {
    let (string, mut end) = (CString::new(text).unwrap(), core::ptr::null_mut());
    // SAFETY: it is this thread's.
    let errno = unsafe { &mut *libc::__errno_location() };
    *errno = 0;
    let bits = theirs(string.as_ptr(), &raw mut end);
    let is_out_of_range = std::io::Error::last_os_error().raw_os_error() == Some(libc::ERANGE);
    let ours = ours(&mut input(&string)).map(|it| (it.bits, it.end, it.is_out_of_range));
    let theirs = (bits, end.addr() - string.as_ptr().addr(), is_out_of_range);
    assert_eq!(ours.unwrap_or_default(), theirs, "{text}");
}

fn assert_same_real(text: &str) {
    let ours = |format| move |input: &mut Input<Text>| Some(real::read(input, format)?.0);
    // SAFETY: they get a C string, and room for its end.
    unsafe {
        assert_same_number(text, ours(Format::DOUBLE), |it, end| libc::strtod(it, end).to_bits());
        assert_same_number(text, ours(Format::SINGLE), |it, end| {
            libc::strtof(it, end).to_bits().into()
        });
    }
}

#[test]
fn characters_have_the_same_classes() {
    for character in -128..256 {
        // SAFETY: the table covers these, and the functions take any.
        let theirs = unsafe {
            let classes = __ctype_b_loc().offset(character as isize).read();
            (classes, libc::toupper(character), libc::tolower(character))
        };
        let ours = (class::of(character), class::upper(character), class::lower(character));
        assert_eq!(ours, theirs, "{character}");
    }
}

#[test]
fn integers_are_read_alike() {
    let mut rng = Rng::with_seed(1);
    let pieces = "-|+|0|0x|0X|1|7|9|f|z|_|922337203685477580|8|1844674407370955161|5|6";
    for _ in 0..20_000 {
        let text = jumble(&mut rng, pieces, 4);
        let (base, is_signed) = (rng.choice([0, 2, 8, 10, 10, 16, 36]).unwrap(), rng.bool());
        let syntax = Syntax { base, is_signed, has_binary: false };
        // SAFETY: they get a C string, and room for its end.
        assert_same_number(
            &text,
            |input| integer::read(input, syntax),
            |it, end| unsafe {
                if is_signed {
                    libc::strtol(it, end, base as i32) as u64
                } else {
                    libc::strtoul(it, end, base as i32)
                }
            },
        );
    }
}

#[test]
fn reals_are_read_alike() {
    let mut rng = Rng::with_seed(2);
    let pieces = "-|+|0|00|0x|.|.|1|5|98765432109|e|E-|p|P-|30|45|149|308|324|1074|f|inf|INITY|i|nan|nan(|)|_";
    for _ in 0..30_000 {
        assert_same_real(&jumble(&mut rng, pieces, 6));
    }
    for _ in 0..5000 {
        let digits = jumble(&mut rng, "0|000000|1|8|f|ffffff", 8);
        let exponent = rng.choice([-123, 0, 127, 1023]).unwrap() + rng.i32(-3..=3);
        assert_same_real(&format!("0x1.{digits}p{exponent}"));
        // With more digits than these, some releases round a subnormal number twice.
        let exponent = rng.choice([-1074, -1022, -149, -126]).unwrap() + rng.i32(-3..=20);
        assert_same_real(&format!("0x1.{}p{exponent}", jumble(&mut rng, "0|1|8|f", 5)));
        assert_same_real(&format!("{:e}", f64::from_bits(rng.u64(..))));
    }
}

#[test]
fn a_far_digit_breaks_a_tie() {
    let tie = "1.00000000000000011102230246251565404236316680908203125";
    assert_same_real(tie);
    assert_same_real(&format!("{tie}{}1", "0".repeat(2000)));
    assert_same_real(&format!("0.{}1e20001", "0".repeat(20_000)));
    assert_same_real(&format!("1{}e-20000", "0".repeat(20_000)));
    assert_same_real("1e99999999999999999999999");
    assert_same_real("0x1p-99999999999999999999999");
}

#[test]
fn formats_are_scanned_alike() {
    let mut rng = Rng::with_seed(3);
    let directives = "%d|%i|%u|%x|%o|%hhd|%hd|%ld|%lli|%zu|%2d|%*d|%f|%lf|%3lg|%s|%3s|%ls|%c|%3c|%*s|%n|%%|%p\
        |%[a-f]|%[^ ,]|%[]1-]|%2[0-9]| |,|a";
    // Releases differ on a number that stops halfway, such as `1e`.
    let pieces =
        " | |\n|,|-|+|12|077|9|1.5|2e3 | 0x1f |abc|]|%|inf |nan |99999999999999999999|(nil)";
    for _ in 0..50_000 {
        let text = jumble(&mut rng, pieces, 5);
        let format = CString::new(jumble(&mut rng, directives, 3)).unwrap();
        let text = CString::new(if rng.u8(..20) == 0 { "" } else { &text }).unwrap();
        let (mut ours, mut theirs) = ([[7_u64; 64]; 3], [[7_u64; 64]; 3]);
        let ([a, b, c], targets) = (theirs.each_mut(), ours.each_mut().map(|it| it.as_mut_ptr()));
        // SAFETY: each target has room for anything.
        let counts = unsafe {
            let arguments = Arguments(targets.as_ptr().cast());
            (
                scan::scan(&mut input(&text), format.as_bytes(), arguments, false),
                __isoc99_sscanf(
                    text.as_ptr(),
                    format.as_ptr(),
                    a.as_mut_ptr(),
                    b.as_mut_ptr(),
                    c.as_mut_ptr(),
                ),
            )
        };
        assert_eq!(counts.0, Some(counts.1), "{format:?} of {text:?}");
        assert!(ours == theirs, "{format:?} of {text:?}");
    }
}

#[test]
fn a_long_double_is_refused() {
    // SAFETY: nothing is stored.
    let count = unsafe {
        scan::scan(&mut input(&c"1".into()), b"%Lf", Arguments(core::ptr::null()), false)
    };
    assert_eq!(count, None);
}

#[test]
fn random_numbers_are_the_same() {
    for seed in [0, 1, 42, i32::MAX as u32, 1 << 31, u32::MAX] {
        let mut ours = Generator::new(seed);
        // SAFETY: no other test uses the host's generator.
        unsafe {
            libc::srand(seed);
            (0..100).for_each(|_| assert_eq!(ours.draw(), libc::rand(), "{seed}"));
        }
    }
}

#[test]
fn sorting_is_stable_and_quick() {
    struct Keys(Vec<(u32, usize)>, usize);
    impl sort::Items for Keys {
        fn is_greater(&mut self, earlier: usize, later: usize) -> bool {
            self.1 += 1;
            self.0[earlier].0 > self.0[later].0
        }

        fn swap(&mut self, one: usize, other: usize) {
            self.1 += 1;
            self.0.swap(one, other);
        }
    }
    let mut rng = Rng::with_seed(4);
    for count in (0..70).chain([1000, 10_000]) {
        let mut random = |kinds| Vec::from_iter((0..count).map(|_| rng.u32(..kinds)));
        let shapes = vec![random(3), random(u32::MAX), (0..count as u32).rev().collect()];
        for keys in shapes {
            let mut keys = Keys(keys.into_iter().zip(0..).collect(), 0);
            sort::sort(&mut keys, count);
            assert!(keys.0.is_sorted(), "{count}");
            assert!(
                keys.1 <= count * (count + 4).ilog2().pow(2) as usize,
                "{} steps for {count}",
                keys.1
            );
        }
    }
}
