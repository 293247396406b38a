//! Buffer descriptors: where an index and an offset lead, and whether that is in range.

use simulator_isa::instruction::Scalar;

use super::Registers;
use crate::Exception;

/// The four scalar registers that describe a buffer.
pub(super) struct Descriptor {
    base: u64,
    stride: u64,
    /// Records, or bytes where the buffer is not indexed.
    records: u64,
    flags: u32,
    /// The top two bits of the second word, which interleave the records.
    swizzle: u32,
}

/// A lane's part in an access.
#[derive(Clone, Copy)]
pub(super) struct Position {
    pub lane: usize,
    pub index: Option<u32>,
    /// The sum of the lane's offset and the instruction's. It does not wrap: rocBLAS switches a lane off with -1.
    pub offset: u64,
    pub wave_offset: u64,
}

impl Descriptor {
    pub fn read(registers: &Registers, first: u8) -> Self {
        let words = registers.read(Scalar::Pair(first));
        Self {
            base: words & ((1 << 48) - 1),
            stride: words >> 48 & 0x3fff,
            records: registers.word(first + 2).into(),
            flags: registers.word(first + 3),
            swizzle: (words >> 62) as u32,
        }
    }

    fn adds_lane(&self) -> bool {
        self.flags >> 23 & 1 != 0
    }

    /// If records are interleaved, the bytes of one that stay together.
    pub fn interleaving(&self, generation: u8) -> Option<u64> {
        match generation {
            ..11 => (self.swizzle >= 2).then_some(4),
            _ => (self.swizzle != 0).then_some(2 << self.swizzle),
        }
    }

    /// Fails unless vector instructions can use it as a buffer in global memory.
    pub fn check(&self, generation: u8) -> Result<(), Exception> {
        let format = self.flags & if generation == 9 { 0xf << 15 } else { 0x7f << 12 };
        match self.adds_lane() {
            // That is what a stack's looks like, and the wave's own does not come here.
            true if self.interleaving(generation).is_some() => Err(Exception::ScratchNotSetUp),
            false if format == 0 && self.records != 0 => {
                Err(Exception::Unsupported("a buffer descriptor without a data format"))
            }
            _ => Ok(()),
        }
    }

    /// The address of a vector instruction's `bytes`, if they are in range.
    pub fn locate(&self, position: Position, bytes: u32, generation: u8) -> Option<u64> {
        let lane = if self.adds_lane() { position.lane as u64 } else { 0 };
        let index = u64::from(position.index.unwrap_or(0)) + lane;
        let Position { offset, wave_offset, .. } = position;
        let interleaving = self.interleaving(generation);
        let place = match interleaving {
            Some(run) => {
                let together = 8 << (self.flags >> 21 & 3);
                let group = index / together * self.stride + offset / run * run;
                group * together + index % together * run + offset % run
            }
            None => index * self.stride + offset,
        };

        // Before gfx11 only the first byte counts.
        let counted = if generation < 11 { 1 } else { u64::from(bytes) };
        let has_record = index < self.records;
        let in_record = has_record && offset + counted <= self.stride;
        let in_bytes = |offset: u64| offset + wave_offset + counted <= self.records;
        let in_range = match (generation, self.flags >> 28 & 3) {
            (9, _) if self.adds_lane() && position.index.is_none() => true,
            (9, _) if position.index.is_some() && self.stride != 0 => has_record,
            (9, _) => in_bytes(offset),
            (_, 0) => in_record,
            (_, 1) => has_record,
            (_, 2) => self.records != 0,
            (10, _) if interleaving.is_some() => in_bytes(place),
            _ if interleaving.is_some() && self.stride != 0 => in_record,
            _ => in_bytes(offset),
        };
        in_range.then_some(self.base + wave_offset + place)
    }

    /// The address of a scalar instruction's `bytes` at `offset`, if they are in range.
    pub fn locate_scalar(&self, offset: u64, bytes: u32) -> Option<u64> {
        let aligned = |address: u64| address & !u64::from(bytes.min(4) - 1);
        let in_range = aligned(offset) < self.records * self.stride.max(1);
        in_range.then(|| aligned(self.base) + aligned(offset))
    }
}
