//! Reads integers, for `strtol` and `scanf`.

use crate::input::{Input, Number, Source};

/// What kind of 64-bit integer to read.
#[derive(Clone, Copy)]
pub struct Syntax {
    /// From 2 to 36, or 0 for the one that a prefix names.
    pub base: u32,
    /// Whether it saturates as a signed number.
    pub is_signed: bool,
    /// Whether `0b` is a prefix, as from C23 on.
    pub has_binary: bool,
}

/// Reads a sign, a prefix and digits, unless there is no digit.
#[inline(never)]
#[cfg_attr(target_arch = "amdgpu", unsafe(link_section = "llvm:noinline norecurse optsize"))]
pub fn read(input: &mut Input<impl Source>, syntax: Syntax) -> Option<Number> {
    let is_negative = input.sign();
    let (mut base, mut end) = (syntax.base, None);
    if input.take(b'0') {
        end = Some(input.taken);
        if matches!(base, 0 | 16) && input.take(b'x') {
            base = 16;
        } else if matches!(base, 0 | 2) && syntax.has_binary && input.take(b'b') {
            base = 2;
        } else if base == 0 {
            base = 8;
        }
    } else if base == 0 {
        base = 10;
    }
    let mut magnitude = Some(0_u64);
    while let Some(digit) = input.digit(base) {
        magnitude = magnitude.and_then(|it| it.checked_mul(base.into())?.checked_add(digit.into()));
        end = Some(input.taken);
    }
    let most = if syntax.is_signed { i64::MAX as u64 + u64::from(is_negative) } else { u64::MAX };
    let magnitude = magnitude.filter(|&it| it <= most);
    let bits = magnitude.map_or(most, |it| if is_negative { it.wrapping_neg() } else { it });
    Some(Number { bits, end: end?, is_out_of_range: magnitude.is_none() })
}
