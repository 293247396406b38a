//! Loads, stores and atomic operations. Each is checked against its bounds, and completes at once.

use simulator_isa::instruction::{
    Access, Action, Address, CachePolicy, Instruction, MemoryOp, Operation, PRIVATE_APERTURE,
    SHARED_APERTURE, Scalar, ScalarLoad, Transfer,
};
use simulator_isa::semantics::{Vgpr, lanes, vectorised};

use super::poll::Watched;
use super::stack::Stack;
use super::transfer::{Backing, Request, apply, extend};
use super::{Executor, Failure, Outcome, Registers, Wave};
use crate::memory::GARBAGE;
use crate::{Exception, Workgroup};

/// The kinds of memory that a wave reaches.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Space {
    /// What all waves and the host share.
    Global,
    /// Its workgroup's local data share.
    Lds,
    /// A lane's private memory.
    Stack,
}

impl Space {
    /// Where a flat address leads.
    #[inline]
    pub fn of_flat(address: u64) -> Self {
        match address & !u64::from(u32::MAX) {
            SHARED_APERTURE => Self::Lds,
            PRIVATE_APERTURE => Self::Stack,
            _ => Self::Global,
        }
    }

    /// The bits of an address that count.
    #[inline]
    pub fn mask(self) -> u64 {
        if self == Self::Global { u64::MAX } else { u32::MAX.into() }
    }
}

impl Registers {
    /// Where the lanes' addresses come from: a scalar, plus none, one or two vector registers. Without a
    /// space they are flat. It fails for other addresses, which have only [pieces](Self::pieces).
    #[inline(always)]
    pub fn address_parts(
        &self,
        address: &Address,
    ) -> Result<(Option<Space>, u64, &[Vgpr]), Exception> {
        let vgprs = |first: u16, count: usize| &self.vgprs[usize::from(first)..][..count];
        let optional = |vgpr: Option<u16>| vgpr.map_or(&[][..], |vgpr| vgprs(vgpr, 1));
        Ok(match *address {
            Address::Flat(vgpr) => (None, 0, vgprs(vgpr, 2)),
            Address::Global(vgpr) => (Some(Space::Global), 0, vgprs(vgpr, 2)),
            Address::Based(base, vgpr) => (Some(Space::Global), self.read(base), vgprs(vgpr, 1)),
            Address::Lds(vgpr) => (Some(Space::Lds), 0, vgprs(vgpr, 1)),
            Address::Scratch(base, vgpr) => {
                self.check_flat_scratch()?;
                (Some(Space::Stack), self.read(base), optional(vgpr))
            }
            Address::Buffer { descriptor, wave_offset, lane_offset, index: None, .. }
                if self.is_scratch_buffer(descriptor) =>
            {
                let base = self.read(wave_offset) >> self.lanes().ilog2();
                (Some(Space::Stack), base, optional(lane_offset))
            }
            _ => return Err(Exception::Unsupported("this kind of address")),
        })
    }

    /// Where a scalar load reads.
    #[inline]
    pub fn scalar_address(&self, op: &ScalarLoad) -> u64 {
        let address = self.read(op.base).wrapping_add(self.read(op.offset));
        address.wrapping_add(op.immediate as u64) & !u64::from(op.bytes.min(4) - 1)
    }
}

impl Wave {
    /// Notes what an access says of whether the wave works or waits.
    #[inline(always)]
    pub(super) fn note_access(&mut self, space: Space, action: &Action, policy: CachePolicy) {
        match (space, action) {
            (Space::Stack, _) | (_, Action::Atomic { .. }) => {}
            (_, Action::Store { .. }) => {
                self.stores_in_flight |= space == Space::Global;
                self.poll.acted();
            }
            (Space::Global, _) if policy == CachePolicy::default() => {}
            (_, Action::Load { .. }) => self.poll.suspect(),
        }
    }
}

impl Executor<'_> {
    /// Executes the vector loads, stores and atomic operations among `instructions`.
    #[inline(never)]
    pub(super) fn memory_operations(
        &mut self,
        workgroup: &mut Workgroup,
        wave: &mut Wave,
        instructions: &[Instruction],
    ) -> Outcome {
        vectorised(
            #[inline(always)]
            || {
                for instruction in instructions {
                    if let Operation::Memory(op) = &instruction.operation {
                        self.by_wave(workgroup, wave, op)
                            .inspect_err(|_| wave.pc = instruction.address)?;
                    }
                }
                Ok(())
            },
        )
    }

    /// Moves the whole wave's data at once, if its addresses allow.
    #[inline(always)]
    fn by_wave(&mut self, workgroup: &mut Workgroup, wave: &mut Wave, op: &MemoryOp) -> Outcome {
        let active = wave.registers.exec();
        if active == 0 {
            return Ok(());
        }
        if op.policy != CachePolicy::default() && op.first.action.access() == Access::Read {
            wave.order_stores();
        }
        let active = self.move_contiguous(wave, op, active);
        if active == 0 {
            return Ok(());
        }
        let Ok((space, base, vgprs)) = wave.registers.address_parts(&op.address) else {
            return self.by_piece(workgroup, wave, op);
        };
        let uniform = match vgprs {
            [] => Some(0),
            [vgpr] => vgpr.uniform(active).map(u64::from),
            [low, high, ..] => low
                .uniform(active)
                .and_then(|low| Some(u64::from(high.uniform(active)?) << 32 | u64::from(low))),
        };
        let uniform = uniform.map(|offset| base.wrapping_add(offset));
        let (flat, space) = (space.is_none(), space.or(uniform.map(Space::of_flat)));
        if let (Some(Space::Stack), Some(address)) = (space, uniform) {
            if flat {
                wave.registers.check_flat_scratch()?;
            }
            let offset = (address as u32).wrapping_add_signed(op.first.offset);
            if wave.move_stack_vgprs(&op.first.action, offset, op.bytes, self.stack_bytes, active) {
                return Ok(());
            }
        }
        self.by_lane(workgroup, wave, op, active, uniform.is_some())
    }

    #[inline(never)]
    fn by_lane(
        &mut self,
        workgroup: &mut Workgroup,
        wave: &mut Wave,
        op: &MemoryOp,
        active: u64,
        uniform: bool,
    ) -> Outcome {
        let (space, base, vgprs) = wave.registers.address_parts(&op.address)?;
        let mut addresses = [base; 64];
        for (vgpr, shift) in vgprs.iter().zip([0, 32]) {
            for (address, word) in addresses.iter_mut().zip(&vgpr.0) {
                *address = address.wrapping_add(u64::from(word.get()) << shift);
            }
        }
        let mut parts = [(Space::Global, 0), (Space::Lds, 0), (Space::Stack, 0)];
        // Addresses with the same high word are in the same space.
        match space.or_else(|| Some(Space::of_flat(u64::from(vgprs[1].uniform(active)?) << 32))) {
            Some(space) => parts[space as usize].1 = active,
            None => lanes(active)
                .for_each(|lane| parts[Space::of_flat(addresses[lane]) as usize].1 |= 1 << lane),
        }
        if space.is_none() && parts[Space::Stack as usize].1 != 0 {
            wave.registers.check_flat_scratch()?;
        }

        for (space, active) in parts.into_iter().filter(|part| part.1 != 0) {
            for &Transfer { offset, action } in [op.first].iter().chain(&op.second) {
                let request = Request {
                    space,
                    active,
                    addresses: &addresses,
                    offset: offset as u64,
                    bytes: op.bytes,
                    action,
                };
                match action {
                    // One lane loads for all.
                    Action::Load { to, half: None, .. } if uniform && space != Space::Stack => {
                        let first = active.trailing_zeros() as usize;
                        self.transfer(workgroup, wave, &Request { active: 1 << first, ..request })?;
                        let vgprs = &wave.registers.vgprs[usize::from(to)..]
                            [..op.bytes.div_ceil(4) as usize];
                        vgprs.iter().for_each(|vgpr| vgpr.fill(vgpr.0[first].get(), active));
                    }
                    _ => self.transfer(workgroup, wave, &request)?,
                }
                wave.note_access(space, &action, op.policy);
            }
        }
        Ok(())
    }

    pub(super) fn transfer(
        &mut self,
        workgroup: &mut Workgroup,
        wave: &mut Wave,
        request: &Request,
    ) -> Outcome {
        let (mut low, mut high, mut bits) = (u64::MAX, 0, 0);
        for address in lanes(request.active).map(|lane| request.address(lane)) {
            (low, high, bits) = (low.min(address), high.max(address), bits | address);
        }
        let (end, access) = (high.saturating_add(request.bytes.into()), request.action.access());
        let misaligned = access == Access::Atomic && !bits.is_multiple_of(request.bytes.into());
        match request.space {
            _ if misaligned => {}
            Space::Global => {
                if let Some(mut span) = self.view.span(low..end, access != Access::Read) {
                    apply(&mut span, &wave.registers.vgprs, &mut wave.poll, request);
                    return Ok(());
                }
            }
            Space::Lds if end <= workgroup.lds.len() as u64 => {
                apply(&mut workgroup.lds, &wave.registers.vgprs, &mut wave.poll, request);
                return Ok(());
            }
            Space::Stack if end <= self.stack_bytes.into() => {
                wave.touch_stack(end as u32);
                apply(
                    &mut Stack(&wave.registers.stack),
                    &wave.registers.vgprs,
                    &mut wave.poll,
                    request,
                );
                return Ok(());
            }
            Space::Lds | Space::Stack => {}
        }

        // The lanes are in several allocations, or one of them is in none.
        if request.active.count_ones() > 1 {
            return lanes(request.active).try_for_each(|lane| {
                self.transfer(workgroup, wave, &Request { active: 1 << lane, ..*request })
            });
        }
        let lane = request.active.trailing_zeros() as usize;
        // Compilers make an update of 8 or 16 bits one of its whole word, which may end past the
        // allocation.
        if access == Access::Atomic && request.bytes == 4 && !misaligned {
            if request.space == Space::Global
                && let Some(mut word) = self.view.last_word(low)
            {
                apply(&mut word, &wave.registers.vgprs, &mut wave.poll, request);
                return Ok(());
            }
            let size = workgroup.lds.len();
            if request.space == Space::Lds && low < size as u64 {
                workgroup.lds.resize(end as usize, 0);
                apply(&mut workgroup.lds, &wave.registers.vgprs, &mut wave.poll, request);
                workgroup.lds.truncate(size);
                return Ok(());
            }
        }
        if access == Access::Read
            && let Some(mut bytes) =
                self.widened_load(workgroup, wave, request.space, lane, low, request.bytes)
        {
            let request =
                Request { space: Space::Stack, addresses: &[0; 64], offset: 0, ..*request };
            apply(&mut bytes, &wave.registers.vgprs, &mut wave.poll, &request);
            return Ok(());
        }
        let kind = match misaligned {
            true => Exception::MisalignedAtomic { address: low, bytes: request.bytes },
            false => self.out_of_bounds(workgroup, request.space, access, low, request.bytes),
        };
        Err(Box::new(Failure { kind, lane: Some(lane) }))
    }

    /// Compilers widen a load up to its alignment, which cannot fault on hardware. So a load that
    /// is aligned to its size and starts in bounds reads garbage past the end.
    #[cold]
    fn widened_load(
        &mut self,
        workgroup: &Workgroup,
        wave: &mut Wave,
        space: Space,
        lane: usize,
        address: u64,
        bytes: u32,
    ) -> Option<Vec<u8>> {
        if !address.is_multiple_of(bytes.next_power_of_two().into()) {
            return None;
        }
        let mut read = |address: u64| {
            let value = match space {
                Space::Stack if address < self.stack_bytes.into() => {
                    wave.touch_stack(address as u32 + 1);
                    return Some(Stack(&wave.registers.stack).load(lane, address, 1) as u8);
                }
                _ => self.peek(workgroup, space, address, 1)?,
            };
            wave.poll.saw(Watched { space, address, bytes: 1, value });
            Some(value as u8)
        };
        read(address)?;
        Some(
            (0..bytes.into())
                .map(|offset| read(address + offset).unwrap_or(GARBAGE as u8))
                .collect(),
        )
    }

    /// Reads memory that waves share, if it is in bounds.
    pub fn peek(
        &mut self,
        workgroup: &Workgroup,
        space: Space,
        address: u64,
        bytes: u32,
    ) -> Option<u64> {
        let end = address.checked_add(bytes.into())?;
        match space {
            Space::Global => Some(self.view.span(address..end, false)?.load(address, bytes)),
            Space::Lds if end <= workgroup.lds.len() as u64 => {
                Some(workgroup.lds.load(0, address, bytes))
            }
            _ => None,
        }
    }

    #[cold]
    fn out_of_bounds(
        &self,
        workgroup: &Workgroup,
        space: Space,
        access: Access,
        address: u64,
        bytes: u32,
    ) -> Exception {
        let offset = address as u32;
        match space {
            Space::Global => Exception::WildPointer {
                access,
                address,
                bytes,
                nearest: self.memory.nearest(address),
            },
            Space::Lds => Exception::LdsOutOfRange {
                access,
                offset,
                bytes,
                limit: workgroup.lds.len() as u32,
            },
            Space::Stack => {
                Exception::StackOverflow { access, offset, bytes, limit: self.stack_bytes }
            }
        }
    }

    pub(super) fn scalar_load(
        &mut self,
        workgroup: &Workgroup,
        wave: &mut Wave,
        op: &ScalarLoad,
    ) -> Outcome {
        let (address, size) = (wave.registers.scalar_address(op), op.bytes.min(4));
        if op.policy != CachePolicy::default() {
            wave.order_stores();
            wave.poll.suspect();
        }
        let offsets = (0..op.bytes.into()).step_by(4);
        let mut words = [0; 16];
        if let Some(span) = self.view.span(address..address.saturating_add(op.bytes.into()), false)
        {
            for (word, address) in words.iter_mut().zip(offsets.map(|offset: u64| address + offset))
            {
                *word = span.load(address, size);
                wave.poll.saw(Watched { space: Space::Global, address, bytes: size, value: *word });
            }
        } else {
            let Some(bytes) =
                self.widened_load(workgroup, wave, Space::Global, 0, address, op.bytes)
            else {
                return Err(self
                    .out_of_bounds(workgroup, Space::Global, Access::Read, address, op.bytes)
                    .into());
            };
            words
                .iter_mut()
                .zip(offsets)
                .for_each(|(word, offset)| *word = bytes.load(0, offset, size));
        }
        for (register, &word) in (op.destination..).zip(&words[..op.bytes.div_ceil(4) as usize]) {
            wave.registers.write(Scalar::Word(register), extend(word, size, op.signed));
        }
        Ok(())
    }

    /// Whether a parked wave has a reason to go on.
    pub(crate) fn try_wake(&mut self, workgroup: &Workgroup, wave: &mut Wave) -> bool {
        let poll = &mut wave.poll;
        let changed = poll.watched.iter().any(|seen| {
            self.peek(workgroup, seen.space, seen.address, seen.bytes) != Some(seen.value)
        });
        let wakes = changed || poll.deadline.is_some_and(|deadline| self.now() >= deadline);
        if wakes {
            poll.wake(changed);
        }
        wakes
    }
}
