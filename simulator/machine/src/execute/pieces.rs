//! The rarer accesses to memory: those through a buffer descriptor, those whose addresses are in no
//! vector register, and those whose data is in none. Each is taken apart into plain ones.

use std::array::from_fn;
use std::ops::Range;

use simulator_isa::instruction::{
    Access, Action, Address, CachePolicy, Field, MemoryOp, Scalar, StagedOp, Staging, sgpr,
};
use simulator_isa::semantics::{Vgpr, lanes};

use super::buffer::{Descriptor, Position};
use super::transfer::Request;
use super::{Executor, Outcome, Registers, Space, Wave};
use crate::{Exception, Workgroup};

/// What some lanes do in one space, each at an address of its own.
pub struct Piece {
    /// Where they go.
    pub space: Space,
    /// The lanes.
    pub active: u64,
    /// The lanes that are out of a buffer's range. They store nothing, and load zeros.
    pub out_of_range: u64,
    /// The address of each of the `active` lanes.
    pub addresses: [u64; 64],
    /// What each moves.
    pub bytes: u32,
    /// What it does with them.
    pub action: Action,
}

impl Piece {
    fn new(
        space: Space,
        active: u64,
        bytes: u32,
        action: Action,
        address: impl Fn(usize) -> Option<u64>,
    ) -> Self {
        let mut piece = Self { space, active, out_of_range: 0, addresses: [0; 64], bytes, action };
        for lane in lanes(active) {
            match address(lane) {
                Some(address) => piece.addresses[lane] = address & space.mask(),
                None => piece.out_of_range |= 1 << lane,
            }
        }
        Self { active: active & !piece.out_of_range, ..piece }
    }

    /// The vector registers that it writes, and which of their bits.
    pub fn results(&self) -> (Range<u16>, Field) {
        let words = self.bytes.div_ceil(4) as u16;
        match self.action {
            Action::Load { to, half, .. } => (to..to + words, half.unwrap_or(Field::WHOLE)),
            Action::Atomic { old_to: Some(to), .. } => (to..to + words, Field::WHOLE),
            _ => (0..0, Field::WHOLE),
        }
    }
}

/// An access to a buffer, where `locate` takes a lane, an offset into its value and a size. The words of a load or
/// a store are in range, and are interleaved, each by itself.
fn in_buffer(
    op: &MemoryOp,
    active: u64,
    locate: impl Fn(usize, u32, u32) -> Option<u64>,
) -> Vec<Piece> {
    let piece = |start: u32, bytes, action| {
        Piece::new(Space::Global, active, bytes, action, |lane| locate(lane, start, bytes))
    };
    let word = |index: u16| {
        let action = match op.first.action {
            Action::Load { to, signed, half } => Action::Load { to: to + index, signed, half },
            Action::Store { from, shift } => Action::Store { from: from + index, shift },
            atomic @ Action::Atomic { .. } => atomic,
        };
        piece(4 * u32::from(index), 4, action)
    };
    if op.bytes <= 4 || op.first.action.access() == Access::Atomic {
        return vec![piece(0, op.bytes, op.first.action)];
    }
    let mut words = Vec::from_iter((0..op.bytes as u16 / 4).map(word));
    let follows = |[before, word]: &[Piece; 2]| {
        word.active == before.active
            && lanes(word.active).all(|lane| word.addresses[lane] == before.addresses[lane] + 4)
    };
    // Words that stay together move together, so that a pair of them is never torn.
    if words.array_windows().all(follows) {
        words.truncate(1);
        words[0].bytes = op.bytes;
    }
    words
}

impl Registers {
    /// What the `active` lanes do in an operation whose address is not flat.
    pub fn pieces(&self, op: &MemoryOp, active: u64) -> Result<Vec<Piece>, Exception> {
        let whole = |space, address: &dyn Fn(usize) -> u64| {
            let address = |lane| Some(address(lane).wrapping_add_signed(op.first.offset.into()));
            Ok(vec![Piece::new(space, active, op.bytes, op.first.action, address)])
        };
        match (op.address, self.address_parts(&op.address)) {
            (_, Ok((space, base, vgprs))) => {
                let space = space.ok_or(Exception::Unsupported("this use of a flat address"))?;
                whole(space, &|lane| base.wrapping_add(Vgpr::read(vgprs, lane)))
            }
            (Address::GlobalByLane(base), _) => {
                whole(Space::Global, &|lane| self.read(base).wrapping_add(4 * lane as u64))
            }
            (Address::LdsByM0 { step }, _) => {
                let base = u64::from(self.word(sgpr::M0) as u16);
                whole(Space::Lds, &|lane| base + u64::from(step) * lane as u64)
            }
            (Address::Scalar { base, offset }, _) => {
                let address = self.read(base).wrapping_add(self.read(offset));
                let address = address.wrapping_add_signed(op.first.offset.into()) & !3;
                Ok(vec![Piece::new(Space::Global, active, op.bytes, op.first.action, |_| {
                    Some(address)
                })])
            }
            (Address::ScalarBuffer { descriptor, offset }, _) => {
                let buffer = Descriptor::read(self, descriptor);
                let offset = self.read(offset).wrapping_add_signed(op.first.offset.into());
                Ok(in_buffer(op, active, |_, start, bytes| {
                    buffer.locate_scalar(offset.saturating_add(start.into()), bytes)
                }))
            }
            (Address::Buffer { descriptor, wave_offset, lane_offset, index, generation }, _) => {
                let buffer = Descriptor::read(self, descriptor);
                buffer.check(generation)?;
                let wave_offset = self.read(wave_offset) & u64::from(u32::MAX);
                Ok(in_buffer(op, active, |lane, start, bytes| {
                    let read = |vgpr: u16| self.vgpr(vgpr).0[lane].get();
                    let offset = u64::from(lane_offset.map_or(0, read))
                        + u64::from(op.first.offset as u32 + start);
                    let position = Position { lane, index: index.map(read), offset, wave_offset };
                    buffer.locate(position, bytes, generation)
                }))
            }
            (_, Err(exception)) => Err(exception),
        }
    }

    /// The stand-in registers of a staged operation, as it finds them, and what it does with them.
    pub fn stage(&self, op: &StagedOp) -> Result<(Vec<Vgpr>, Vec<Piece>), Exception> {
        let (memory, exec) = (&op.memory, self.exec());
        let first_lane = 1 << (exec.trailing_zeros() % 64);
        let mut data: [u32; StagedOp::REGISTERS] = [0; _];
        let pieces = match op.staging {
            Staging::Scalars(first) => {
                data = from_fn(|index| self.word(first + index as u8));
                self.pieces(memory, first_lane)?
            }
            _ if exec == 0 => Vec::new(),
            Staging::Count { .. } => {
                data[0] = exec.count_ones();
                self.pieces(memory, first_lane)?
            }
            Staging::Lds { address_bits } => {
                let base =
                    Field { shift: 0, bits: address_bits }.extract(self.word(sgpr::M0), false);
                let base = base.wrapping_add_signed(memory.first.offset);
                let (bytes, action) = (memory.bytes.max(4), Action::Store { from: 0, shift: 0 });
                let address = |lane| {
                    Some(u64::from(base) + u64::from(bytes.next_power_of_two()) * lane as u64)
                };
                let mut pieces = self.pieces(memory, exec)?;
                pieces.push(Piece::new(Space::Lds, exec, bytes, action, address));
                pieces
            }
        };
        Ok((data.map(Vgpr::filled).into(), pieces))
    }
}

impl Executor<'_> {
    /// Executes a vector operation that has no [plain address](Registers::address_parts).
    #[inline(never)]
    pub(super) fn by_piece(
        &mut self,
        workgroup: &mut Workgroup,
        wave: &mut Wave,
        op: &MemoryOp,
    ) -> Outcome {
        let pieces = wave.registers.pieces(op, wave.registers.exec())?;
        pieces.iter().try_for_each(|piece| self.move_piece(workgroup, wave, piece, op.policy))
    }

    #[inline(never)]
    pub(super) fn staged(
        &mut self,
        workgroup: &mut Workgroup,
        wave: &mut Wave,
        op: &StagedOp,
    ) -> Outcome {
        let (mut vgprs, pieces) = wave.registers.stage(op)?;
        if op.memory.policy != CachePolicy::default() {
            wave.order_stores();
        }
        std::mem::swap(&mut vgprs, &mut wave.registers.vgprs);
        let moved = pieces
            .iter()
            .try_for_each(|piece| self.move_piece(workgroup, wave, piece, op.memory.policy));
        std::mem::swap(&mut vgprs, &mut wave.registers.vgprs);
        moved?;

        let (exec, registers) = (wave.registers.exec(), &mut wave.registers);
        let result =
            |index: u8| vgprs[usize::from(index)].0[exec.trailing_zeros() as usize % 64].get();
        match op.staging {
            Staging::Scalars(first) => (0..op.words()[1]).for_each(|index| {
                registers.write(Scalar::Word(first + index), result(index).into())
            }),
            Staging::Count { to } => registers.vgpr(to).fill(result(0), exec),
            Staging::Lds { .. } => {}
        }
        Ok(())
    }

    fn move_piece(
        &mut self,
        workgroup: &mut Workgroup,
        wave: &mut Wave,
        piece: &Piece,
        policy: CachePolicy,
    ) -> Outcome {
        let Piece { space, active, out_of_range, ref addresses, bytes, action } = *piece;
        if active != 0 {
            self.transfer(
                workgroup,
                wave,
                &Request { space, active, addresses, offset: 0, bytes, action },
            )?;
            wave.note_access(space, &action, policy);
        }
        let (results, field) = piece.results();
        for vgpr in results.map(|vgpr| wave.registers.vgpr(vgpr)) {
            lanes(out_of_range).for_each(|lane| vgpr.0[lane].update(|old| field.insert(old, 0)));
        }
        Ok(())
    }
}
