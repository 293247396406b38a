//! Checks the accesses that the machine takes apart into [pieces](Piece): those to buffers, loads to LDS,
//! and scalar stores and atomic operations.

use simulator_isa::instruction::{Action, Address, Instruction, MemoryOp, StagedOp, Staging};
use simulator_isa::semantics::{Vgpr, lanes};
use simulator_machine::{Executor, Piece, Space, Wave, Workgroup};

use crate::counters::{Counter, Work};
use crate::operands::{self, FIRST_VGPR, Register};
use crate::poison::ShadowRegisters;
use crate::request::{Bases, Request};
use crate::wave::{ADDRESS, WaveChecker};

/// Gives the `active` lanes of `to` the poison that `lane` has in a register of `from`.
fn copy(
    from: (&ShadowRegisters, Register, usize),
    to: (&mut ShadowRegisters, Register),
    active: u64,
) {
    let (poison, lane) = (from.0.of(from.1), from.2);
    to.0.change(to.1, |to| {
        lanes(active).for_each(|at| to.set(at, poison.bits(lane), poison.origin))
    });
}

impl WaveChecker<'_, '_> {
    /// A vector operation that has no plain address.
    pub fn by_piece(
        &mut self,
        executor: &mut Executor,
        team: &Workgroup,
        wave: &Wave,
        instruction: &Instruction,
        op: &MemoryOp,
    ) {
        let registers = &wave.registers;
        let Ok(pieces) = registers.pieces(op, registers.exec()) else { return };
        let mut spaces = [0; 3];
        pieces.iter().for_each(|piece| spaces[piece.space as usize] = registers.exec());
        self.wave.counters.issued = self.wave.counters.issued.saturating_add(1);
        self.count(instruction, op, spaces, registers);
        pieces
            .iter()
            .for_each(|piece| self.piece(executor, team, wave, piece, &registers.vgprs, op));
    }

    pub fn staged(
        &mut self,
        executor: &mut Executor,
        team: &Workgroup,
        wave: &Wave,
        instruction: &Instruction,
        op: &StagedOp,
    ) {
        let (registers, lane) = (&wave.registers, self.lane);
        let (exec, [read, written]) = (registers.exec(), op.words());
        let active = if let Staging::Scalars(_) = op.staging { 1 << lane } else { exec };
        self.expect_defined(operands::of_address(&op.memory.address), active, ADDRESS);
        let Ok((vgprs, pieces)) = registers.stage(op) else { return };
        let number = self.wave.counters.issued.saturating_add(1);
        self.wave.counters.issued = number;
        let (counter, work) = match op.staging {
            Staging::Scalars(_) => (Counter::Scalar, Work::Other),
            Staging::Count { .. } => (Counter::Lds, Work::Access(number)),
            Staging::Lds { .. } => (Counter::Loads, Work::LoadToLds(number)),
        };
        self.start(counter, work, instruction, registers);

        let mut shadows = ShadowRegisters::new(FIRST_VGPR + StagedOp::REGISTERS);
        if let Staging::Scalars(first) = op.staging {
            for index in 0..usize::from(read) {
                let from = (&self.wave.shadows, usize::from(first) + index, 0);
                copy(from, (&mut shadows, FIRST_VGPR + index), active);
            }
        }
        std::mem::swap(&mut shadows, &mut self.wave.shadows);
        for piece in &pieces {
            if let Staging::Lds { .. } = op.staging {
                preview(executor, team, piece, &vgprs);
            }
            self.piece(executor, team, wave, piece, &vgprs, &op.memory);
        }
        std::mem::swap(&mut shadows, &mut self.wave.shadows);
        for index in 0..usize::from(written) {
            let (to, active) = match op.staging {
                Staging::Scalars(first) => (usize::from(first) + index, 1),
                Staging::Count { to } => (operands::vgpr(to), exec),
                Staging::Lds { .. } => break,
            };
            copy((&shadows, FIRST_VGPR + index, lane), (&mut self.wave.shadows, to), active);
        }
    }

    fn piece(
        &mut self,
        executor: &mut Executor,
        team: &Workgroup,
        wave: &Wave,
        piece: &Piece,
        vgprs: &[Vgpr],
        op: &MemoryOp,
    ) {
        let Piece { space, active, bytes, action, .. } = *piece;
        if active != 0 {
            let bases = &Bases::Each(Box::new(piece.addresses));
            let mut op = *op;
            if space == Space::Lds {
                (op.address, op.first.action) = (Address::Lds(0), action);
            }
            let request = Request { space, active, bases, offset: 0, bytes, action, vgprs };
            self.access(executor, team, wave, &request, self.shared.model.atomicity(&op));
        }
        let (results, field) = piece.results();
        for vgpr in results.map(operands::vgpr) {
            self.wave.shadows.change(vgpr, |poison| {
                for lane in lanes(piece.out_of_range) {
                    poison.set(lane, field.insert(poison.bits(lane), 0), poison.origin);
                }
            });
        }
    }
}

/// Fills the stand-in registers with what a load is about to fetch, since stores of one value do not race.
fn preview(executor: &mut Executor, team: &Workgroup, piece: &Piece, vgprs: &[Vgpr]) {
    let Action::Load { to, .. } = piece.action else { return };
    for lane in lanes(piece.active) {
        for (vgpr, offset) in vgprs[to.into()..].iter().zip((0..piece.bytes).step_by(4)) {
            let address = piece.addresses[lane].wrapping_add(offset.into());
            let word = executor.peek(team, piece.space, address, piece.bytes.min(4));
            vgpr.0[lane].set(word.unwrap_or(0) as u32);
        }
    }
}
