//! Branches, waits and hardware registers.

use simulator_isa::instruction::{
    Condition, Control, Field, HardwareField, HardwareRegister, Scalar, sgpr,
};

use super::{Executor, Outcome, Stop, Wave};
use crate::{Exception, Workgroup};

/// Where M0 keeps the index of the mode that adds one to register numbers, and the operands that get it.
pub(super) const INDEX: Field = Field { shift: 0, bits: 8 };
const INDEXED_OPERANDS: Field = Field { shift: 12, bits: 4 };

/// Refuses a `MODE` that would change results in a way that is not simulated.
pub(crate) fn check_mode(mode: u32) -> Result<u32, &'static str> {
    const FP16_OVFL: u32 = 1 << 23;
    if mode & FP16_OVFL == 0 { Ok(mode) } else { Err("the mode in which `f16` saturates") }
}

#[inline(always)]
pub(super) fn branch(wave: &mut Wave, condition: Condition, target: u64) {
    let registers = &wave.registers;
    let taken = match condition {
        Condition::Always => true,
        Condition::Scc(set) => registers.scc() == set,
        Condition::Any(mask, any) => (registers.read(registers.mask(mask)) != 0) == any,
    };
    if taken {
        wave.pc = target;
    }
}

impl Executor<'_> {
    #[inline(always)]
    pub(super) fn control(
        &self,
        workgroup: &Workgroup,
        wave: &mut Wave,
        op: &Control,
    ) -> Outcome<Option<Stop>> {
        let registers = &mut wave.registers;
        match *op {
            // Every access is complete when its instruction is.
            Control::Nop | Control::Wait(_) => {}
            Control::Branch(condition, target) => branch(wave, condition, target),
            Control::Jump { target, link } => {
                let next = std::mem::replace(&mut wave.pc, registers.read(target));
                registers.write(Scalar::Pair(link), next);
            }
            Control::End => return Ok(Some(Stop::Ended)),
            Control::Trap(number) => return Err(Exception::Trap(number).into()),
            Control::Interrupt { may_abort } => {
                const WAVE_ABORT: u64 = 1 << 10;
                if may_abort && registers.read(Scalar::Word(sgpr::M0)) & WAVE_ABORT != 0 {
                    return Err(Exception::Trap(2).into());
                }
                self.launch.gpu.interrupt();
            }
            Control::Halt => return Err(Exception::Halt.into()),
            Control::Barrier { arrive, wait } => {
                wave.poll.acted();
                return Ok(Some(Stop::Barrier { arrive, wait }));
            }
            Control::Sleep => {
                wave.poll.strongly_suspect();
                return Ok(Some(Stop::Yielded));
            }
            Control::Cache(..) => wave.order_stores(),
            Control::ReadClock(to) => registers.write(to, wave.poll.read_clock(self.now())),
            Control::GetRegister(to, from) => {
                let value = from
                    .field
                    .extract(self.hardware_register(workgroup, wave, from.register), false);
                wave.registers.write(Scalar::Word(to), value.into());
            }
            Control::SetRegister(to, value) => {
                let value = registers.read(value) as u32;
                self.set_hardware_register(workgroup, wave, to, value)?;
            }
            Control::Indexing { index, operands } => {
                if let Some(index) = index {
                    let m0 = INDEX.insert(registers.word(sgpr::M0), registers.read(index) as u32);
                    let m0 = operands.map_or(m0, |bits| INDEXED_OPERANDS.insert(m0, bits.into()));
                    registers.write(Scalar::Word(sgpr::M0), m0.into());
                }
                registers.indexing = operands.unwrap_or(registers.indexing);
            }
        }
        Ok(None)
    }

    fn hardware_register(
        &self,
        workgroup: &Workgroup,
        wave: &mut Wave,
        register: HardwareRegister,
    ) -> u32 {
        let unit = workgroup.compute_unit;
        match register {
            HardwareRegister::Mode => wave.registers.mode,
            HardwareRegister::Gfx9Id => (unit % 16) << 8 | (unit / 16 % 8) << 13,
            HardwareRegister::Gfx10Id => {
                (unit % 2) << 8 | (unit / 2 % 16) << 10 | (unit / 32 % 8) << 18
            }
            HardwareRegister::FlatScratch(high) => {
                wave.registers.word(wave.registers.flat_scratch + u8::from(high))
            }
            HardwareRegister::Clock(high) => {
                (wave.poll.read_clock(self.now()) >> (32 * u32::from(high))) as u32
            }
            HardwareRegister::Constant(value) => value,
        }
    }

    fn set_hardware_register(
        &self,
        workgroup: &Workgroup,
        wave: &mut Wave,
        to: HardwareField,
        value: u32,
    ) -> Result<(), Exception> {
        let value = to.field.insert(self.hardware_register(workgroup, wave, to.register), value);
        let registers = &mut wave.registers;
        match to.register {
            HardwareRegister::Mode => {
                registers.mode = check_mode(value).map_err(Exception::Unsupported)?
            }
            HardwareRegister::FlatScratch(high) => {
                registers
                    .write(Scalar::Word(registers.flat_scratch + u8::from(high)), value.into());
            }
            _ => return Err(Exception::Unsupported("writing this hardware register")),
        }
        Ok(())
    }
}
