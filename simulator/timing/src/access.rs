//! Counts one instruction's access to memory, and with a model times it.

use simulator_isa::instruction::{self, Instruction, Operation};
use simulator_isa::semantics::vectorised;
use simulator_machine::{Registers, Space};

use crate::Traffic;
use crate::footprint::{self, Request};
use crate::measurement::Measurement;
use crate::timer::Timer;
use crate::wave::Pending;

pub(crate) struct Access<'a, 'timer> {
    pub measurement: &'a Measurement<'a>,
    pub traffic: &'a mut Traffic,
    /// The wave's lanes that have had [work](crate::Work).
    pub workers: &'a mut u64,
    /// Room for the lines that it touches.
    pub lines: &'a mut Vec<u64>,
    pub timer: Option<&'a mut Timer<'timer>>,
}

impl Access<'_, '_> {
    #[inline(never)]
    pub fn follow(mut self, instruction: &Instruction, registers: &Registers) {
        let (mut done, lds_bytes) = (Pending::default(), self.traffic.lds_bytes);
        let mut visit = |request: &Request| {
            done =
                self.add(request, instruction).filter(|it| it.until > done.until).unwrap_or(done);
        };
        let op = match &instruction.operation {
            Operation::Memory(op) => {
                vectorised(
                    #[inline(always)]
                    || footprint::requests(op, registers, visit),
                );
                op
            }
            Operation::Staged(op) => {
                footprint::of_pieces(
                    &registers.stage(op).unwrap_or_default().1,
                    op.memory.policy,
                    &mut visit,
                );
                &op.memory
            }
            Operation::ScalarLoad(op) => {
                let address = registers.scalar_address(op);
                self.traffic.scalar_bytes += u64::from(op.bytes);
                return self
                    .timer
                    .into_iter()
                    .for_each(|it| it.scalar_load(address, self.measurement.is_launchs(address)));
            }
            _ => return,
        };
        // One instruction may move two values.
        self.traffic.lds_accesses += u64::from(self.traffic.lds_bytes != lds_bytes);
        self.timer.into_iter().for_each(|it| it.outstanding(op, done));
    }

    #[inline(always)]
    fn add(&mut self, request: &Request, instruction: &Instruction) -> Option<Pending> {
        let Self { traffic, lines, timer, .. } = self;
        match request.space {
            Space::Global => {
                request.lines(lines);
                traffic.global_bytes += request.total_bytes();
                traffic.global_accesses += 1;
                traffic.cache_lines += lines.len() as u64;
                if request.access == instruction::Access::Write || !request.is_uniform() {
                    *self.workers |= request.active;
                }
            }
            Space::Lds => {
                let banks =
                    if self.measurement.launch.gpu.processor.name == "gfx950" { 64 } else { 32 };
                let (least, conflicts) = request.bank_cycles(banks);
                traffic.lds_bytes += request.total_bytes();
                traffic.bank_conflicts += u64::from(conflicts);
                return Some(timer.as_mut()?.lds(least + conflicts));
            }
            Space::Stack => {
                traffic.scratch_bytes += request.total_bytes();
                let seat = timer.as_ref()?.seat;
                request.stack_lines(seat.first_stack_line, seat.lanes, lines);
            }
        }
        Some(timer.as_mut()?.memory(request, lines, instruction.opcode))
    }
}
