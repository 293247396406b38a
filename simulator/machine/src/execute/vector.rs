//! Vector arithmetic: fetches and modifies the sources, applies the semantics, and stores the result.

use simulator_isa::instruction::{
    Dpp, Finish, MatrixOp, Modifiers, Operand, Rest, Scalar, VectorOp, sgpr,
};
use simulator_isa::semantics::{Float, Half, Inputs, Type, Value, Vgpr, VgprPair, lanes, to_half};

use super::broadcast::{Broadcasts, Source};
use super::control::INDEX;
use super::lanes::dpp_source;
use super::{Outcome, Registers};

/// Room for the operands that are in no vector register.
#[derive(Default)]
pub(super) struct Alu {
    pub broadcasts: Broadcasts,
    /// Sources after their modifiers.
    modified: [VgprPair; 3],
    /// Results before they are stored.
    results: [VgprPair; 2],
}

/// A computed result that is not yet in its register.
struct Pending {
    /// The destination, once M0 has been added.
    destination: u16,
    active: u64,
    flags: u64,
}

impl Alu {
    pub fn single(&self, registers: &mut Registers, op: &VectorOp) -> Outcome {
        let pending = self.compute(registers, op, 0)?;
        commit(registers, op, pending, &self.results[0]);
        Ok(())
    }

    pub fn dual(&self, registers: &mut Registers, ops: &[VectorOp; 2]) -> Outcome {
        let first = self.compute(registers, &ops[0], 0)?;
        let second = self.compute(registers, &ops[1], 1)?;
        commit(registers, &ops[0], first, &self.results[0]);
        commit(registers, &ops[1], second, &self.results[1]);
        Ok(())
    }

    /// Leaves the result in `self.results[slot]`.
    fn compute(&self, registers: &mut Registers, op: &VectorOp, slot: usize) -> Outcome<Pending> {
        let result = &self.results[slot];
        let moved;
        let op = if op.relative | registers.indexing == 0 {
            op
        } else {
            moved = indexed(registers, op)?;
            &moved
        };
        let registers = &*registers;
        let mut active = if op.to_scalar { 1 } else { registers.exec() };
        let fetch =
            |index: usize| self.broadcasts.fetch(registers, &Source::new(op.sources[index], index));
        let mut sources = [fetch(0), fetch(1), fetch(2)];
        if let Some(dpp) = &op.dpp {
            active = permute(dpp, sources[0], &self.modified[0], active, registers.lanes())?;
            sources[0] = &self.modified[0];
        }
        for (index, source) in sources.iter_mut().enumerate() {
            let (kind, to) = (op.semantics.sources[index], &self.modified[index]);
            if op.modifiers[index] != Modifiers::NONE {
                modify(&op.modifiers[index], &source[..kind.words()], to, active);
                *source = to;
            }
            if registers.flushes(kind)[0] && !op.semantics.keeps_subnormals {
                map_floats(kind, source, to, active, &Finish::NONE, true);
                *source = to;
            }
        }
        let flags = op.semantics.apply_to_wave(result, &sources, active, flags_in(registers, op));
        if !registers.rounds_to_nearest() {
            round_again(registers, op, result, &sources, active);
        }
        let flush = registers.flushes(op.semantics.result)[1];
        if flush && op.semantics.is_product {
            flush_products(result, &sources, active);
        }
        let mut finish = op.finish;
        if finish.yields_to_ieee && registers.is_ieee() {
            finish.factor = 1.0;
        }
        if flush || finish.clamp || finish.factor != 1.0 {
            map_floats(op.semantics.result, result, result, active, &finish, flush);
        }
        if finish.narrow {
            narrow(registers, result, active);
        }
        Ok(Pending { destination: op.destination, active, flags })
    }
}

#[inline(never)]
pub(super) fn multiply(registers: &mut Registers, op: &MatrixOp) -> Outcome {
    let (lanes, mut vgprs) = (registers.lanes() as usize, 0);
    op.visit_vgprs(lanes, &mut |first, count, _| vgprs = vgprs.max(first + count as u16));
    registers.check_vgprs(vgprs)?;
    op.apply(&registers.vgprs, lanes, registers.flushes(Type::F32));
    Ok(())
}

#[inline(always)]
fn flags_in(registers: &Registers, op: &VectorOp) -> u64 {
    if op.semantics.reads_flag { registers.read(op.flags_in) } else { 0 }
}

#[inline(always)]
fn write_flags(registers: &mut Registers, op: &VectorOp, flags: u64) {
    if op.semantics.writes_flag {
        registers.write(registers.mask(op.flags_out), flags);
        if op.writes_exec {
            registers.write(registers.mask(sgpr::EXEC), flags);
        }
    }
}

/// The operation with M0 added to the register numbers that ask for it.
#[cold]
fn indexed(registers: &mut Registers, op: &VectorOp) -> Outcome<VectorOp> {
    let offset = |bit: usize| match (op.relative | registers.indexing) >> bit & 1 {
        0 => 0,
        _ if registers.indexing != 0 => INDEX.extract(registers.word(sgpr::M0), false) as u16,
        _ => registers.word(sgpr::M0).min(1 << 10) as u16,
    };
    let mut op = VectorOp { destination: op.destination + offset(3), ..*op };
    for (index, source) in op.sources.iter_mut().enumerate() {
        if let Operand::Vector(vgpr) = source
            && op.semantics.sources[index] != Type::None
        {
            *vgpr += offset(index);
        }
    }
    let mut vgprs = 0;
    op.visit_vgprs(&mut |first, count, _| {
        vgprs = vgprs.max(if count > 0 { first + count as u16 } else { 0 })
    });
    registers.check_vgprs(vgprs)?;
    Ok(op)
}

/// Moves a source between lanes, and returns the lanes that go on to execute.
fn permute(dpp: &Dpp, from: &VgprPair, to: &VgprPair, exec: u64, wave_lanes: u32) -> Outcome<u64> {
    let mut active = exec & dpp.enabled;
    for lane in lanes(active) {
        let source = dpp_source(dpp.pattern, lane)?;
        match source.filter(|&source| {
            source < wave_lanes as usize && (dpp.fetch_inactive || exec >> source & 1 != 0)
        }) {
            Some(source) => Vgpr::write(to, lane, Vgpr::read(from, source)),
            None if dpp.zero_if_missing => Vgpr::write(to, lane, 0),
            None => active &= !(1 << lane),
        }
    }
    Ok(active)
}

fn modify(modifiers: &Modifiers, from: &[Vgpr], to: &VgprPair, active: u64) {
    let Modifiers { field, sign_extend, widen, clear, flip } = *modifiers;
    let Some((top, rest)) = from.split_last() else { return };
    rest.iter().for_each(|low| to[0].merge(low, active));
    let mut words = [0; 64];
    words
        .iter_mut()
        .zip(&top.0)
        .for_each(|(word, from)| *word = field.extract(from.get(), sign_extend));
    if widen {
        lanes(active)
            .for_each(|lane| words[lane] = (Half(words[lane] as u16).widen() as f32).to_bits());
    }
    to[rest.len()].0.iter().zip(words).for_each(|(to, word)| to.set(word & !clear ^ flip));
}

/// Replaces the results that were rounded to nearest, if the operation obeys another rounding mode.
#[cold]
fn round_again(
    registers: &Registers,
    op: &VectorOp,
    result: &VgprPair,
    sources: &[&VgprPair; 3],
    active: u64,
) {
    let Some(operation) = op.semantics.rounded_by(registers.mode) else { return };
    let flags = flags_in(registers, op);
    for lane in lanes(active) {
        let values = sources.map(|source| Vgpr::read(source, lane));
        let inputs = Inputs { values, flag: flags >> lane & 1 != 0, lane: lane as u32 };
        Vgpr::write(result, lane, operation(&inputs).0);
    }
}

/// Turns results from `f32` into `f16`.
fn narrow(registers: &Registers, result: &VgprPair, active: u64) {
    for lane in lanes(active) {
        let single = Vgpr::read(result, lane);
        let half = match registers.rounds_to_nearest() {
            true => Half::narrow(f32::decode(single).widen()).encode(),
            false => to_half(single, registers.mode),
        };
        Vgpr::write(result, lane, half);
    }
}

/// Makes zeros of the products that are normal only because they were rounded as subnormals.
fn flush_products(result: &VgprPair, sources: &[&VgprPair; 3], active: u64) {
    for lane in lanes(active) {
        let [a, b] = [0, 1].map(|index| f32::decode(Vgpr::read(sources[index], lane)).widen());
        // Twice a product that is near the least normal is normal, and so is rounded to all its digits.
        if f32::narrow(2.0 * a * b).abs() < 2.0 * f32::MIN_POSITIVE {
            Vgpr::write(result, lane, f32::narrow(a * b * 0.0).encode());
        }
    }
}

/// Applies the factor and the clamp of a [`Finish`], and flushes subnormals if asked.
fn map_floats(
    kind: Type,
    from: &VgprPair,
    to: &VgprPair,
    active: u64,
    finish: &Finish,
    flush: bool,
) {
    fn map<T: Float>(bits: u64, finish: &Finish, flush: bool) -> u64 {
        let mut value = T::decode(bits);
        if finish.factor != 1.0 {
            value = T::narrow(value.widen() * f64::from(finish.factor));
        }
        if finish.clamp {
            value = T::narrow(if value.widen() > 0.0 { value.widen().min(1.0) } else { 0.0 });
        }
        if flush {
            value = value.flushed();
        }
        value.encode()
    }
    let map = match kind {
        Type::F16 => map::<Half>,
        Type::F32 => map::<f32>,
        _ => map::<f64>,
    };
    lanes(active)
        .for_each(|lane| Vgpr::write(to, lane, map(Vgpr::read(from, lane), finish, flush)));
}

fn commit(
    registers: &mut Registers,
    op: &VectorOp,
    Pending { destination, active, flags }: Pending,
    result: &VgprPair,
) {
    let Finish { field, rest, .. } = op.finish;
    let result = &result[..op.semantics.result.words()];
    if op.to_scalar {
        return registers.write(Scalar::Word(destination as u8), Vgpr::read(result, 0));
    }
    for (vgpr, result) in (destination..).zip(result) {
        let destination = registers.vgpr(vgpr);
        if field != Finish::NONE.field {
            for (value, old) in result.0.iter().zip(&destination.0) {
                value.set(match rest {
                    Rest::Zero => field.insert(0, value.get()),
                    Rest::Preserve => field.insert(old.get(), value.get()),
                    Rest::SignExtend => {
                        field.extract(value.get() << field.shift, true) << field.shift
                    }
                });
            }
        }
        destination.merge(result, active);
    }
    write_flags(registers, op, flags);
}
