//! Runs an operation on a whole wave with the host's vector unit.

use std::cell::Cell;

use super::value::{Function, Inputs, Output};

/// One vector register: a word for each lane. The words are cells because a result may overwrite its own source.
#[derive(Clone, PartialEq, Eq)]
#[repr(align(64))]
pub(crate) struct Row(pub [Cell<u32>; 64]);

/// A register and the next, which holds the high words of 64-bit values.
pub(crate) type Pair = [Row; 2];

impl Row {
    pub fn filled(value: u32) -> Self {
        Self(std::array::from_fn(|_| Cell::new(value)))
    }

    /// A lane's value in one row or two.
    #[inline]
    pub fn read(rows: &[Self], lane: usize) -> u64 {
        rows.iter().rev().fold(0, |high, row| high << 32 | u64::from(row.0[lane].get()))
    }

    /// Sets a lane's value in as many as two rows.
    #[inline]
    pub fn write(rows: &[Self], lane: usize, value: u64) {
        rows.iter().zip([0, 32]).for_each(|(row, shift)| row.0[lane].set((value >> shift) as u32));
    }

    /// The value that all `active` lanes hold, if they hold the same.
    #[inline]
    pub fn uniform(&self, active: u64) -> Option<u32> {
        let value = self.0[lanes(active).next()?].get();
        let mut differences = 0;
        for (first, active) in chunks(active) {
            let active = expand(active);
            (0..CHUNK).for_each(|index| {
                differences |= (self.0[first + index].get() ^ value) & active[index]
            });
        }
        (differences == 0).then_some(value)
    }

    /// Sets the `active` lanes.
    #[inline]
    pub fn fill(&self, value: u32, active: u64) {
        chunks(active)
            .for_each(|(first, active)| self.merge_chunk(first, &[value; CHUNK], &expand(active)));
    }

    /// Copies the `active` lanes of another row.
    #[inline]
    pub fn merge(&self, from: &Self, active: u64) {
        for (first, active) in chunks(active) {
            let mut values = [0; CHUNK];
            (0..CHUNK).for_each(|index| values[index] = from.0[first + index].get());
            self.merge_chunk(first, &values, &expand(active));
        }
    }

    #[inline(always)]
    fn merge_chunk(&self, first: usize, values: &Chunk, active: &Chunk) {
        for index in 0..CHUNK {
            let cell = &self.0[first + index];
            cell.set(values[index] & active[index] | cell.get() & !active[index]);
        }
    }
}

impl Default for Row {
    fn default() -> Self {
        Self::filled(0)
    }
}

/// The lanes whose bits are set, lowest first.
#[inline]
pub(crate) fn lanes(mut mask: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lane = (mask != 0).then(|| mask.trailing_zeros() as usize % 64);
        mask &= mask.wrapping_sub(1);
        lane
    })
}

/// The lanes that are computed, or skipped, together.
const CHUNK: usize = 16;

type Chunk = [u32; CHUNK];

/// The first lane and the mask of each chunk that has an active lane.
#[inline(always)]
fn chunks(mut active: u64) -> impl Iterator<Item = (usize, u16)> {
    std::iter::from_fn(move || {
        let first = (active != 0).then(|| active.trailing_zeros() as usize & (64 - CHUNK))?;
        let mask = (active >> first) as u16;
        active &= !(0xffff << first);
        Some((first, mask))
    })
}

/// All ones in each lane whose bit is set.
#[inline(always)]
fn expand(mask: u16) -> Chunk {
    static BYTES: [[u32; 8]; 256] = {
        let (mut table, mut index) = ([[0; 8]; 256], 0);
        while index < 256 * 8 {
            table[index / 8][index % 8] = ((index / 8) as u32 >> (index % 8) & 1).wrapping_neg();
            index += 1;
        }
        table
    };
    let mut chunk = [0; CHUNK];
    chunk[..8].copy_from_slice(&BYTES[usize::from(mask & 0xff)]);
    chunk[8..].copy_from_slice(&BYTES[usize::from(mask >> 8)]);
    chunk
}

/// Has the arguments and the result of [`Meaning::apply_to_wave`](super::Meaning::apply_to_wave).
pub(super) type Kernel = Box<dyn Fn(&Pair, &[&Pair; 3], u64, u64) -> u64 + Send + Sync>;

/// The vectorised form of an operation, if the host has the instructions for it.
#[cfg(target_arch = "x86_64")]
pub(super) fn kernel<Arguments, F: Function<Arguments>>(function: F) -> Option<Kernel> {
    // A closure has the target features of the function that it is written in.
    #[target_feature(enable = "avx2,bmi1,bmi2,fma")]
    fn compile<Arguments, F: Function<Arguments>>(function: F) -> Kernel {
        Box::new(move |result, sources, active, flags| {
            apply(function, result, sources, active, flags)
        })
    }
    // SAFETY: the host has the features that `compile` and its closure are compiled for.
    has_avx2().then(|| unsafe { compile(function) })
}

#[cfg(target_arch = "x86_64")]
fn has_avx2() -> bool {
    use std::arch::is_x86_feature_detected as has;
    has!("avx2") && has!("bmi1") && has!("bmi2") && has!("fma")
}

/// The vectorised form of an operation.
#[cfg(not(target_arch = "x86_64"))]
pub(super) fn kernel<Arguments, F: Function<Arguments>>(function: F) -> Option<Kernel> {
    Some(Box::new(move |result, sources, active, flags| {
        apply(function, result, sources, active, flags)
    }))
}

#[inline(always)]
fn apply<Arguments, F: Function<Arguments>>(
    function: F,
    result: &Pair,
    &[a, b, c]: &[&Pair; 3],
    active: u64,
    flags: u64,
) -> u64 {
    let mut flags_out = 0;
    for (first, active) in chunks(active) {
        let flags = expand((flags >> first) as u16);
        let (mut low, mut high, mut chunk_flags) = ([0; CHUNK], [0; CHUNK], 0_u32);
        for index in 0..CHUNK {
            let lane = first + index;
            let read = |pair: &Pair| {
                u64::from(pair[0].0[lane].get()) | u64::from(pair[1].0[lane].get()) << 32
            };
            let inputs = Inputs {
                values: [read(a), read(b), read(c)],
                flag: flags[index] != 0,
                lane: lane as u32,
            };
            let (value, flag) = function.call(&inputs);
            (low[index], high[index]) = (value as u32, (value >> 32) as u32);
            chunk_flags |= u32::from(flag) << index;
        }
        flags_out |= u64::from(chunk_flags as u16 & active) << first;
        let active = expand(active);
        if const { F::Output::TYPE.words() > 0 } {
            result[0].merge_chunk(first, &low, &active);
        }
        if const { F::Output::TYPE.words() > 1 } {
            result[1].merge_chunk(first, &high, &active);
        }
    }
    flags_out
}
