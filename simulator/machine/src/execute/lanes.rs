//! Moves between lanes.

use std::array::from_fn;

use simulator_isa::instruction::{DppPattern, Inactive, LaneOp, Pattern, Scalar};
use simulator_isa::semantics::{Vgpr, lanes};

use super::{Outcome, Registers};
use crate::Exception;

pub(super) fn execute(registers: &mut Registers, op: &LaneOp) -> Outcome {
    let (active, count) = (registers.exec(), registers.lanes() as usize);
    match *op {
        LaneOp::Read { to, from, lane } => {
            let lane = lane.map_or(active.trailing_zeros().into(), |lane| registers.read(lane));
            let value = registers.vgpr(from).0[lane as usize & (count - 1)].get();
            registers.write(Scalar::Word(to), value.into());
        }
        LaneOp::Write { to, value, lane } => {
            registers.vgpr(to).0[registers.read(lane) as usize & (count - 1)]
                .set(registers.read(value) as u32);
        }
        LaneOp::Gather { pattern: Pattern::OtherHalf, .. } if count == 32 => {}
        LaneOp::Gather { to, from, pattern, inactive } => {
            let (sources, from, values) =
                (sources(registers, pattern)?, registers.vgpr(from), Vgpr::default());
            let readable = if inactive == Inactive::Value { u64::MAX } else { active };
            let mut written = active;
            for lane in lanes(active) {
                let source = sources[lane] & (count - 1);
                if readable >> source & 1 != 0 {
                    values.0[lane].set(from.0[source].get());
                } else if inactive == Inactive::Nothing {
                    written &= !(1 << lane);
                }
            }
            registers.vgpr(to).merge(&values, written);
        }
        LaneOp::Scatter { to, from, addresses, offset, reach } => {
            let received = Vgpr::default();
            for lane in lanes(active) {
                let target =
                    addressed(registers.vgpr(addresses), offset, reach, lane) & (count - 1);
                received.0[target].set(registers.vgpr(from).0[lane].get());
            }
            registers.vgpr(to).merge(&received, active);
        }
        LaneOp::Swap([(a, a_field), (b, b_field)]) => {
            for lane in lanes(active) {
                let (a, b) = (&registers.vgpr(a).0[lane], &registers.vgpr(b).0[lane]);
                let (from_a, from_b) =
                    (a_field.extract(a.get(), false), b_field.extract(b.get(), false));
                a.set(a_field.insert(a.get(), from_b));
                b.set(b_field.insert(b.get(), from_a));
            }
        }
        LaneOp::SwapRuns { registers: vgprs, run } => {
            let [first, second] = vgprs.map(|vgpr| registers.vgpr(vgpr));
            let (old_first, old_second, run) = (first.clone(), second.clone(), usize::from(run));
            for lane in lanes(active) {
                let (to, from) =
                    if lane & run != 0 { (first, &old_second) } else { (second, &old_first) };
                to.0[lane].set(from.0[lane ^ run].get());
            }
        }
    }
    Ok(())
}

#[inline(always)]
fn addressed(addresses: &Vgpr, offset: u32, reach: u8, lane: usize) -> usize {
    let within = usize::from(reach) - 1;
    lane & !within | (addresses.0[lane].get().wrapping_add(offset) / 4) as usize & within
}

/// The lane that each lane reads.
fn sources(registers: &Registers, pattern: Pattern) -> Result<[usize; 64], Exception> {
    let of_sixteen = |lane: usize, choice: u64, across: bool| {
        (lane & !15 ^ usize::from(across) << 4) | choice as usize & 15
    };
    Ok(match pattern {
        Pattern::Addressed { addresses, offset, reach } => {
            let addresses = registers.vgpr(addresses);
            from_fn(|lane| addressed(addresses, offset, reach, lane))
        }
        Pattern::Swizzle(masks @ ..0x8000) => {
            let [and, or, xor] = [0, 5, 10].map(|shift| usize::from(masks) >> shift & 31);
            from_fn(|lane| (lane & (and | 32) | or) ^ xor)
        }
        Pattern::Swizzle(choices @ ..0xc000) => from_fn(|lane| of_quad(choices, lane)),
        Pattern::Swizzle(_) => {
            return Err(Exception::Unsupported("the rotate and FFT modes of `ds_swizzle_b32`"));
        }
        Pattern::Sixteen { selectors: [low, high], across } => {
            let choices = registers.read(high) << 32 | registers.read(low) & u64::from(u32::MAX);
            from_fn(|lane| of_sixteen(lane, choices >> (lane % 16 * 4), across))
        }
        Pattern::VariableSixteen { selectors, across } => {
            from_fn(|lane| of_sixteen(lane, registers.vgpr(selectors).0[lane].get().into(), across))
        }
        Pattern::OtherHalf => from_fn(|lane| lane ^ 32),
    })
}

/// `choices` has two bits for each lane of four.
fn of_quad(choices: u16, lane: usize) -> usize {
    lane & !3 | usize::from(choices) >> (lane % 4 * 2) & 3
}

/// The lane that `lane` reads, if there is one.
pub(super) fn dpp_source(pattern: DppPattern, lane: usize) -> Result<Option<usize>, Exception> {
    let control = match pattern {
        DppPattern::Eight(choices) => {
            return Ok(Some(lane & !7 | choices as usize >> (lane % 8 * 3) & 7));
        }
        DppPattern::Control(control) => control,
        DppPattern::Absent => {
            return Err(Exception::Unsupported("another generation's DPP control"));
        }
    };
    let (row, place, by) = (lane & !15, lane & 15, usize::from(control & 15));
    Ok(match control {
        0..=0xff => Some(of_quad(control, lane)),
        0x101..=0x10f => (place + by < 16).then_some(lane + by),
        0x111..=0x11f => place.checked_sub(by).map(|place| row | place),
        0x121..=0x12f => Some(row | ((place + 16 - by) % 16)),
        0x130 => Some(lane + 1),
        0x134 => Some((lane + 1) % 64),
        0x138 => lane.checked_sub(1),
        0x13c => Some((lane + 63) % 64),
        0x140 => Some(lane ^ 15),
        0x141 => Some(lane ^ 7),
        0x142 => row.checked_sub(1),
        0x143 => (lane >= 32).then_some(31),
        0x150..=0x15f => Some(row | by),
        0x160..=0x16f => Some(lane ^ by),
        _ => return Err(Exception::Unsupported("this DPP control")),
    })
}
