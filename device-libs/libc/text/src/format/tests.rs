//! Compares our output with that of the host's C library, which these tests take to be GNU's.

extern crate std;

use super::{Arguments, Window, format};
use core::ffi::CStr;
use fastrand::Rng;
use std::ffi::CString;
use std::string::{String, ToString};
use std::vec::Vec;

unsafe extern "C" {
    fn snprintf(buffer: *mut u8, size: usize, template: *const u8, ...) -> i32;
}

/// The part of our output that starts at `offset` and fits in `capacity`, and the length of all of
/// it.
fn window(template: &str, slots: &[u32], offset: usize, capacity: usize) -> (String, usize) {
    let template = CString::new(template).unwrap();
    let mut buffer = std::vec![0; capacity];
    // SAFETY: the window is on the buffer, and the tests' arguments match their templates.
    let len = unsafe {
        let mut window = Window::new(buffer.as_mut_ptr(), capacity, offset);
        format(&mut window, template.as_ptr().cast(), Arguments(slots.as_ptr()));
        window.written()
    };
    buffer.truncate(len.saturating_sub(offset));
    (String::from_utf8(buffer).unwrap(), len)
}

/// The slots that hold one argument.
fn slots<T>(argument: &T) -> Vec<u32> {
    // SAFETY: the tests pass only numbers and pointers of 4 or 8 bytes.
    unsafe { core::slice::from_raw_parts(core::ptr::from_ref(argument).cast(), size_of::<T>() / 4) }
        .to_vec()
}

macro_rules! assert_same {
    ($template:expr $(, $argument:expr)*) => {{
        let template: &str = &$template;
        let (c_template, mut theirs) = (CString::new(template).unwrap(), [0; 2048]);
        // SAFETY: the arguments match the template.
        unsafe { snprintf(theirs.as_mut_ptr(), theirs.len(), c_template.as_ptr().cast() $(, $argument)*) };
        let theirs = CStr::from_bytes_until_nul(&theirs).unwrap().to_str().unwrap();
        let slots = [$(slots(&$argument)),*].concat();
        assert_eq!(window(template, &slots, 0, 2048).0, theirs, "{template} of {slots:x?}");
    }};
}

/// A directive with random flags, width and precision, in brackets.
fn directive(random: &mut Rng, length: &str, conversions: &str) -> String {
    let flags: String = "-+ #0".chars().filter(|_| random.u8(..4) == 0).collect();
    let width = if random.bool() { random.u8(1..30).to_string() } else { String::new() };
    let precision = match random.u8(..20) {
        0..6 => String::new(),
        6 => ".".into(),
        7 => std::format!(".{}", random.u16(..1100)),
        _ => std::format!(".{}", random.u8(..20)),
    };
    let conversion = random.choice(conversions.bytes()).unwrap() as char;
    std::format!("[%{flags}{width}{precision}{length}{conversion}]")
}

#[test]
fn integers_match() {
    let mut random = Rng::with_seed(1);
    for _ in 0..20_000 {
        let value = random.i64(..) >> random.u32(..64);
        let (short, long) =
            (random.choice(["", "h", "hh"]), random.choice(["l", "ll", "j", "z", "t"]));
        assert_same!(directive(&mut random, short.unwrap(), "diuoxX"), value as i32);
        assert_same!(directive(&mut random, long.unwrap(), "diuoxX"), value);
    }
    assert_same!("%ld %d %hhd %lu", i64::MIN, i32::MIN, 128, u64::MAX);
    assert_eq!(window("%b %#B %#.0b", &[5, 6, 0], 0, 20).0, "101 0B110 ");
}

#[test]
fn floats_match() {
    let edges =
        [0.0, -0.0, 0.5, 1.5, 2.5, 9.5, 1e-4, 1e-5, 1e6, 1e23, 0.1, f64::MAX, f64::MIN_POSITIVE];
    let stranger = [
        f64::INFINITY,
        f64::NEG_INFINITY,
        f64::NAN,
        -f64::NAN,
        5e-324,
        f64::MIN_POSITIVE.next_down(),
    ];
    let mut random = Rng::with_seed(2);
    for round in 0..20_000 {
        let value = match round % 8 {
            0 => f64::from_bits(random.u64(..)),
            1 => random.choice(edges).unwrap(),
            2 if round % 64 == 2 => random.choice(stranger).unwrap(),
            // Exact ties.
            2 | 3 => f64::from(random.i16(..)) / f64::from(1 << random.u32(..12)),
            // Carries into a new first digit.
            4 => 10_f64.powi(random.i32(-8..20)) * (1.0 - 0.1_f64.powi(random.i32(1..17)) / 3.0),
            _ => (random.f64() - 0.5) * 10_f64.powi(random.i32(-8..20)),
        };
        let template = directive(&mut random, "", "fFeEgGaA");
        // When `%#g` rounds up out of the fixed style, glibc drops zeros that C says must stay.
        if !(round % 8 == 4 && template.contains('#') && template.contains(['g', 'G'])) {
            assert_same!(template, value);
        }
    }
    assert_eq!(window("%#.3g", &slots(&999.9_f64), 0, 20).0, "1.00e+03");
}

#[test]
fn text_and_pointers_match() {
    let mut random = Rng::with_seed(3);
    for _ in 0..5_000 {
        let string =
            random.choice([c"".as_ptr(), c"one two three".as_ptr(), core::ptr::null()]).unwrap();
        let character = random.i32(1..128);
        assert_same!(directive(&mut random, "", "sp"), string);
        assert_same!(directive(&mut random, "", "c"), character);
    }
    assert_same!("%.3s|100%%", b"abcd".as_ptr());
}

#[test]
fn stars_and_mixed_sizes_take_the_right_arguments() {
    assert_same!(
        "%*d|%*d|%.*f|%.*f|%-*.*s|",
        5,
        1,
        -5,
        2,
        2,
        0.125,
        -1,
        0.125,
        6,
        2,
        c"text".as_ptr()
    );
    assert_same!("%c %lld %d %lf %lc", 65, 1_i64 << 40, 7, 2.5, 66);
}

#[test]
fn a_count_is_stored_at_its_own_size() {
    let mut counts = [-1_i16; 2];
    window("four%hn", &slots(&counts.as_mut_ptr().expose_provenance()), 0, 8);
    assert_eq!(counts, [4, -1]);
}

#[test]
fn what_is_not_understood_is_written_as_it_stands() {
    for rest in ["%y %d", "%1$d", "%", "%-5", "%99999999999d"] {
        assert_eq!(window(&std::format!("%d {rest}"), &[7], 0, 40).0, std::format!("7 {rest}"));
    }
}

#[test]
fn windows_join_up_to_the_whole() {
    let template = "%20d and %-12.3e and %#x %s";
    let slots =
        [slots(&-123_456), slots(&1e100), slots(&0xfeed), slots(&c"the end".as_ptr())].concat();
    let (whole, len) = window(template, &slots, 0, 100);
    for capacity in 1..len {
        let parts =
            (0..len).step_by(capacity).map(|offset| window(template, &slots, offset, capacity).0);
        assert_eq!(parts.collect::<String>(), whole);
    }
    assert_eq!(window("%2000000000d", &[1], 0, 0), (String::new(), 2_000_000_000));
}
