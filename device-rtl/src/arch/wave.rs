//! What the lanes of one wave can do together. Only the lanes that are active take part.

use core::arch::amdgpu;

/// The lanes in a wave: 32 or 64.
pub fn size() -> u32 {
    let size = amdgpu::wavefrontsize();
    // SAFETY: no processor has another size.
    unsafe { core::hint::assert_unchecked(size == 32 || size == 64) };
    size
}

/// The waves that it takes to hold `threads` threads.
pub fn count(threads: u32) -> u32 {
    (threads + size() - 1) >> size().trailing_zeros()
}

/// This thread's lane.
pub fn lane() -> u32 {
    rank(u64::MAX)
}

/// A bit for each active lane in which `condition` holds.
pub fn ballot(condition: bool) -> u64 {
    amdgpu::ballot(condition)
}

/// A bit for each active lane.
pub fn active() -> u64 {
    ballot(true)
}

/// How many of `lanes` lie below this one.
pub fn rank(lanes: u64) -> u32 {
    let below = amdgpu::mbcnt_lo(lanes as u32, 0);
    if size() == 32 { below } else { amdgpu::mbcnt_hi((lanes >> 32) as u32, below) }
}

/// Whether this is the lowest active lane.
pub fn is_first() -> bool {
    rank(active()) == 0
}

/// The `value` of the lowest active lane.
pub fn first(value: u32) -> u32 {
    amdgpu::readfirstlane_u32(value)
}

/// The `value` of the lowest active lane.
pub fn first_u64(value: u64) -> u64 {
    amdgpu::readfirstlane_u64(value)
}

/// The `value` of lane `source`, which the lowest active lane chooses for all.
pub fn read(value: u32, source: u32) -> u32 {
    // SAFETY: the lane number is the same in every lane, and inside the wave.
    unsafe { amdgpu::readlane_u32(value, first(source) % size()) }
}

/// The `value` of the lane `DISTANCE` above, or this lane's own if that one is inactive or in the
/// next row of 16. It costs one move, and does not go through memory.
pub fn above_in_row<const DISTANCE: u32>(value: u32) -> u32 {
    macro_rules! row_shift_left {
        ($control:literal) => {
            // SAFETY: every processor with OpenMP support has this control.
            unsafe { amdgpu::update_dpp::<$control, 0xf, 0xf, false>(value, value) }
        };
    }
    const { assert!(matches!(DISTANCE, 1 | 2 | 4 | 8)) };
    match DISTANCE {
        1 => row_shift_left!(0x101),
        2 => row_shift_left!(0x102),
        4 => row_shift_left!(0x104),
        _ => row_shift_left!(0x108),
    }
}

/// The `value` of the active lane `source`, which must lie in the same 32 lanes as this one: in
/// wave64, Radeon processors permute each half of the wave by itself.
pub fn shuffle_in_half(value: u32, source: u32) -> u32 {
    // SAFETY: the instruction wraps any address into the wave, and touches no memory.
    unsafe { amdgpu::ds_bpermute(source.wrapping_mul(4), value) }
}

/// The `value` of the active lane `source`, wherever that is.
pub fn shuffle(value: u32, source: u32) -> u32 {
    let mut result = shuffle_in_half(value, source);
    if size() == 64 {
        // Sending the lane numbers the same way shows who got another lane's value. They are
        // served one by one, with every lane still active so that its value is kept. The numbers
        // are inverted, or the 0 that an inactive lane gives would pass for lane 0's.
        let mut astray = ballot(shuffle_in_half(!lane(), source) != !source);
        while astray != 0 {
            let wanted = read(source, astray.trailing_zeros());
            let found = read(value, wanted);
            result = if source == wanted { found } else { result };
            astray &= !ballot(source == wanted);
        }
    }
    result
}

/// How many of the active lanes below this one have the same `key`.
pub fn rank_among_equals(key: u64) -> u32 {
    let (mut unranked, mut own_rank) = (active(), 0);
    while unranked != 0 {
        let half = |shift: u32| u64::from(read((key >> shift) as u32, unranked.trailing_zeros()));
        let is_equal = key == half(32) << 32 | half(0);
        let equals = ballot(is_equal);
        own_rank = if is_equal { rank(equals) } else { own_rank };
        unranked &= !equals;
    }
    own_rank
}

/// The largest `value` of the active lanes.
pub fn largest(value: u32) -> u32 {
    let mut most = first(value);
    while let larger @ 1.. = ballot(value > most) {
        most = read(value, larger.trailing_zeros());
    }
    most
}
