//! The stacks of a wave's lanes. Like the hardware, it keeps the same word of every lane together,
//! so that the usual access, with one offset for all lanes, copies a whole register.

use simulator_isa::instruction::{Action, Field, Scalar};
use simulator_isa::semantics::Vgpr;

use super::transfer::Backing;
use super::{Registers, WAVE_SCRATCH, Wave};
use crate::Exception;
use crate::memory::GARBAGE;

pub(super) struct Stack<'a>(pub &'a [Vgpr]);

impl Stack<'_> {
    fn byte(address: u64) -> (usize, Field) {
        (address as usize / 4, Field { shift: 8 * (address % 4) as u8, bits: 8 })
    }
}

impl Backing for Stack<'_> {
    #[inline]
    fn load(&self, lane: usize, address: u64, bytes: u32) -> u64 {
        if (address | u64::from(bytes)).is_multiple_of(4) {
            return Vgpr::read(&self.0[address as usize / 4..][..bytes as usize / 4], lane);
        }
        let bytes = (address..address + u64::from(bytes)).rev().map(Self::byte);
        bytes.fold(0, |high, (vgpr, field)| {
            high << 8 | u64::from(field.extract(self.0[vgpr].0[lane].get(), false))
        })
    }

    #[inline]
    fn store(&mut self, lane: usize, address: u64, bytes: u32, value: u64) {
        if (address | u64::from(bytes)).is_multiple_of(4) {
            return Vgpr::write(&self.0[address as usize / 4..][..bytes as usize / 4], lane, value);
        }
        for ((vgpr, field), byte) in
            (address..address + u64::from(bytes)).map(Self::byte).zip(value.to_le_bytes())
        {
            self.0[vgpr].0[lane].update(|word| field.insert(word, byte.into()));
        }
    }
}

impl Wave {
    /// Makes the stack reach to `end`.
    #[inline]
    pub(super) fn touch_stack(&mut self, end: u32) {
        if end > self.peak_stack_bytes {
            self.peak_stack_bytes = end;
            self.registers.stack.resize(end.div_ceil(4) as usize, Vgpr::filled(GARBAGE));
        }
    }

    /// Moves whole words at one offset for all lanes. Returns false, having done nothing, for any
    /// other access.
    #[inline]
    pub(super) fn move_stack_vgprs(
        &mut self,
        action: &Action,
        offset: u32,
        bytes: u32,
        limit: u32,
        active: u64,
    ) -> bool {
        let (&Action::Load { to: vgpr, .. } | &Action::Store { from: vgpr, .. }) = action else {
            return false;
        };
        if !(offset | bytes).is_multiple_of(4) || offset.saturating_add(bytes) > limit {
            return false;
        }
        self.touch_stack(offset + bytes);
        let words = self.registers.stack[offset as usize / 4..][..bytes as usize / 4].iter();
        for (word, register) in words.zip(&self.registers.vgprs[usize::from(vgpr)..]) {
            let (to, from) = if matches!(action, Action::Load { .. }) {
                (register, word)
            } else {
                (word, register)
            };
            to.merge(from, active);
        }
        true
    }
}

impl Registers {
    /// Fails unless `FLAT_SCRATCH` is set up.
    #[inline]
    pub(super) fn check_flat_scratch(&self) -> Result<(), Exception> {
        let set_up = self.read(Scalar::Pair(self.flat_scratch)) == WAVE_SCRATCH;
        if set_up { Ok(()) } else { Err(Exception::ScratchNotSetUp) }
    }

    /// Whether the buffer descriptor in these registers is the one of the wave's scratch memory.
    #[inline]
    pub(super) fn is_scratch_buffer(&self, descriptor: u8) -> bool {
        const ADDS_LANE: u32 = 1 << 23;
        self.word(descriptor + 3) & ADDS_LANE != 0
            && self.read(Scalar::Pair(descriptor)) & ((1 << 48) - 1) == WAVE_SCRATCH
    }
}
