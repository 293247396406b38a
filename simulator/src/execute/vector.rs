//! Vector arithmetic: fetches and modifies the sources, applies the meaning, and stores the result.

use super::lanes::dpp_source;
use super::{Outcome, Registers};
use crate::instruction::{Dpp, Finish, Modifiers, Operand, Rest, Scalar, VectorOp, sgpr};
use crate::meaning::{F16, Float, Pair, Row, Type, Value, lanes};

/// Room for the operands that are in no vector register.
#[derive(Default)]
pub(super) struct Alu {
    /// For each source, recent scalars copied to every lane.
    broadcasts: [[Pair; 16]; 3],
    /// Sources after their modifiers.
    modified: [Pair; 3],
    /// Results before they are stored.
    results: [Pair; 2],
}

/// A computed result that is not yet in its register.
struct Pending {
    op: VectorOp,
    active: u64,
    flags: u64,
}

impl Alu {
    #[inline(always)]
    pub fn single(&self, registers: &mut Registers, op: &VectorOp) -> Outcome {
        if !(op.plain && registers.plain()) {
            return self.modified(registers, op);
        }
        let sources = [0, 1, 2].map(|index| self.fetch(registers, op, index));
        let destination =
            registers.pair(if op.meaning.result == Type::None { 0 } else { op.destination });
        let flags = op.meaning.apply_to_wave(
            destination,
            &sources,
            registers.exec(),
            flags_in(registers, op),
        );
        write_flags(registers, op, flags);
        Ok(())
    }

    #[inline(never)]
    fn modified(&self, registers: &mut Registers, op: &VectorOp) -> Outcome {
        let pending = self.compute(registers, op, &self.results[0])?;
        commit(registers, &pending, &self.results[0]);
        Ok(())
    }

    #[inline(never)]
    pub fn dual(&self, registers: &mut Registers, ops: &[VectorOp; 2]) -> Outcome {
        let first = self.compute(registers, &ops[0], &self.results[0])?;
        let second = self.compute(registers, &ops[1], &self.results[1])?;
        commit(registers, &first, &self.results[0]);
        commit(registers, &second, &self.results[1]);
        Ok(())
    }

    #[inline(always)]
    fn fetch<'a>(&'a self, registers: &'a Registers, op: &VectorOp, index: usize) -> &'a Pair {
        match op.sources[index] {
            Operand::Vector(row) => registers.pair(row),
            Operand::Scalar(scalar) => {
                let value = registers.read(scalar);
                let (low, high) = (value as u32, (value >> 32) as u32);
                let pair = &self.broadcasts[index]
                    [((low ^ high).wrapping_mul(0x9e37_79b1) >> 28) as usize];
                for (row, word) in pair.iter().zip([low, high]) {
                    if row.0[0].get() != word {
                        row.0.iter().for_each(|lane| lane.set(word));
                    }
                }
                pair
            }
        }
    }

    fn compute(&self, registers: &Registers, op: &VectorOp, result: &Pair) -> Outcome<Pending> {
        let op = if op.relative | registers.indexing == 0 { *op } else { indexed(registers, op)? };
        let mut active = if op.to_scalar { 1 } else { registers.exec() };
        let mut sources = [0, 1, 2].map(|index| self.fetch(registers, &op, index));
        if let Some(dpp) = &op.dpp {
            active = permute(dpp, sources[0], &self.modified[0], active, registers.lanes())?;
            sources[0] = &self.modified[0];
        }
        for (index, source) in sources.iter_mut().enumerate() {
            let (kind, to) = (op.meaning.sources[index], &self.modified[index]);
            if op.modifiers[index] != Modifiers::NONE {
                modify(&op.modifiers[index], &source[..kind.words()], to, active);
                *source = to;
            }
            if registers.flushes(kind)[0] && !op.meaning.keeps_subnormals {
                map_floats(kind, source, to, active, &Finish::NONE, true);
                *source = to;
            }
        }
        let flags = op.meaning.apply_to_wave(result, &sources, active, flags_in(registers, &op));
        let flush = registers.flushes(op.meaning.result)[1];
        if flush || op.finish.clamp || op.finish.narrow || op.finish.factor != 1.0 {
            map_floats(op.meaning.result, result, result, active, &op.finish, flush);
        }
        Ok(Pending { op, active, flags })
    }
}

#[inline(always)]
fn flags_in(registers: &Registers, op: &VectorOp) -> u64 {
    if op.meaning.reads_flag { registers.read(op.flags_in) } else { 0 }
}

#[inline(always)]
fn write_flags(registers: &mut Registers, op: &VectorOp, flags: u64) {
    if op.meaning.writes_flag {
        registers.write(registers.mask(op.flags_out), flags);
        if op.writes_exec {
            registers.write(registers.mask(sgpr::EXEC), flags);
        }
    }
}

/// The operation with M0 added to the register numbers that ask for it.
#[cold]
fn indexed(registers: &Registers, op: &VectorOp) -> Outcome<VectorOp> {
    let offset = |bit: usize| match (op.relative | registers.indexing) >> bit & 1 {
        0 => 0,
        _ => registers.word(sgpr::M0).min(1 << 10) as u16,
    };
    let mut op = VectorOp { destination: op.destination + offset(3), ..*op };
    for (index, source) in op.sources.iter_mut().enumerate() {
        if let Operand::Vector(row) = source
            && op.meaning.sources[index] != Type::None
        {
            *row += offset(index);
        }
    }
    let mut rows = 0;
    op.visit_rows(&mut |first, count, _| {
        rows = rows.max(if count > 0 { first + count as u16 } else { 0 })
    });
    registers.check_rows(rows)?;
    Ok(op)
}

/// Moves a source between lanes, and returns the lanes that go on to execute.
fn permute(dpp: &Dpp, from: &Pair, to: &Pair, exec: u64, wave_lanes: u32) -> Outcome<u64> {
    let mut active = exec & dpp.enabled;
    for lane in lanes(active) {
        let source = dpp_source(dpp.pattern, lane)?;
        match source.filter(|&source| {
            source < wave_lanes as usize && (dpp.fetch_inactive || exec >> source & 1 != 0)
        }) {
            Some(source) => Row::write(to, lane, Row::read(from, source)),
            None if dpp.zero_if_missing => Row::write(to, lane, 0),
            None => active &= !(1 << lane),
        }
    }
    Ok(active)
}

fn modify(modifiers: &Modifiers, from: &[Row], to: &Pair, active: u64) {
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
            .for_each(|lane| words[lane] = (F16(words[lane] as u16).widen() as f32).to_bits());
    }
    to[rest.len()].0.iter().zip(words).for_each(|(to, word)| to.set(word & !clear ^ flip));
}

/// Applies the arithmetic of a [`Finish`], and flushes subnormals if asked.
fn map_floats(kind: Type, from: &Pair, to: &Pair, active: u64, finish: &Finish, flush: bool) {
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
        if finish.narrow { F16::narrow(value.widen()).encode() } else { value.encode() }
    }
    let map = match kind {
        Type::F16 => map::<F16>,
        Type::F32 => map::<f32>,
        _ => map::<f64>,
    };
    lanes(active).for_each(|lane| Row::write(to, lane, map(Row::read(from, lane), finish, flush)));
}

fn commit(registers: &mut Registers, &Pending { ref op, active, flags }: &Pending, result: &Pair) {
    let Finish { field, rest, .. } = op.finish;
    let result = &result[..op.meaning.result.words()];
    if op.to_scalar {
        return registers.write(Scalar::Word(op.destination as u8), Row::read(result, 0));
    }
    for (row, result) in (op.destination..).zip(result) {
        let destination = registers.row(row);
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
