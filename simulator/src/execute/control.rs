//! Branches, waits and hardware registers.

use std::sync::atomic::{Ordering, fence};

use super::{Outcome, Stop, Team, Wave};
use crate::FaultKind;
use crate::instruction::{Condition, Control, HardwareField, HardwareRegister, Scalar, sgpr};

/// Refuses a `MODE` that would change results in a way that is not simulated.
pub(crate) fn check_mode(mode: u32) -> Result<u32, FaultKind> {
    const ROUNDING: u32 = 0xf;
    if mode & ROUNDING == 0 {
        Ok(mode)
    } else {
        Err(FaultKind::Unsupported("rounding other than to nearest"))
    }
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

#[inline(always)]
pub(super) fn execute(team: &Team, wave: &mut Wave, op: &Control) -> Outcome<Option<Stop>> {
    let registers = &mut wave.registers;
    match *op {
        Control::Nop => {}
        Control::Branch(condition, target) => branch(wave, condition, target),
        Control::Jump { target, link } => {
            let next = std::mem::replace(&mut wave.pc, registers.read(target));
            registers.write(Scalar::Pair(link), next);
        }
        Control::End => return Ok(Some(Stop::Ended)),
        Control::Barrier { arrive, wait } => {
            wave.poll.acted();
            wave.in_step = true;
            return Ok(Some(Stop::Barrier { arrive, wait }));
        }
        Control::Sleep => {
            wave.poll.strongly_suspect();
            return Ok(Some(Stop::Yielded));
        }
        // Every access is complete when its instruction is, except that the host may let a load
        // pass a store.
        Control::Wait(_) | Control::Cache(_) => {
            if std::mem::take(&mut wave.stores_in_flight) {
                fence(Ordering::SeqCst);
            }
        }
        Control::ReadClock(to) => registers.write(to, wave.poll.read_clock()),
        Control::GetRegister(to, from) => {
            let value = from.field.extract(hardware_register(team, wave, from.register), false);
            wave.registers.write(Scalar::Word(to), value.into());
        }
        Control::SetRegister(to, value) => {
            let value = registers.read(value) as u32;
            set_hardware_register(team, wave, to, value)?;
        }
        Control::Indexing { index, operands } => {
            if let Some(index) = index {
                registers.write(Scalar::Word(sgpr::M0), registers.read(index) & 0xff);
            }
            registers.indexing = operands.unwrap_or(registers.indexing);
        }
    }
    Ok(None)
}

fn hardware_register(team: &Team, wave: &mut Wave, register: HardwareRegister) -> u32 {
    let unit = team.compute_unit;
    match register {
        HardwareRegister::Mode => wave.registers.mode,
        HardwareRegister::Gfx9Id => (unit % 16) << 8 | (unit / 16 % 8) << 13,
        HardwareRegister::Gfx10Id => {
            (unit % 2) << 8 | (unit / 2 % 16) << 10 | (unit / 32 % 8) << 18
        }
        HardwareRegister::FlatScratch(high) => {
            wave.registers.word(wave.registers.flat_scratch + u8::from(high))
        }
        HardwareRegister::Clock(high) => (wave.poll.read_clock() >> (32 * u32::from(high))) as u32,
        HardwareRegister::Constant(value) => value,
    }
}

fn set_hardware_register(
    team: &Team,
    wave: &mut Wave,
    to: HardwareField,
    value: u32,
) -> Result<(), FaultKind> {
    let value = to.field.insert(hardware_register(team, wave, to.register), value);
    let registers = &mut wave.registers;
    match to.register {
        HardwareRegister::Mode => registers.mode = check_mode(value)?,
        HardwareRegister::FlatScratch(high) => {
            registers.write(Scalar::Word(registers.flat_scratch + u8::from(high)), value.into());
        }
        _ => return Err(FaultKind::Unsupported("writing this hardware register")),
    }
    Ok(())
}
