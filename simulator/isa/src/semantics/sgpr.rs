//! Runs an operation on scalar registers.

use super::Semantics;
use super::value::{Function, Inputs, Output, Type};
use crate::instruction::{Scalar, sgpr};

/// The scalar registers, indexed as in [`sgpr`]. The last only completes a pair.
pub type Scalars = [u32; 257];

/// A scalar instruction's operands, in a form that takes no branch to read: each source is a
/// register ORed with a constant, of which one is zero.
#[derive(Clone, Copy)]
pub struct Wiring {
    /// Each source's register.
    pub registers: [u8; 3],
    constants: [u64; 3],
    /// The result's.
    pub destination: u8,
}

impl Wiring {
    /// The wiring of these operands.
    pub fn new(sources: [Scalar; 3], destination: u8) -> Self {
        let parts = sources.map(|source| match source {
            Scalar::Word(register) | Scalar::Pair(register) => (register, 0),
            Scalar::Constant(constant) => (sgpr::ZERO, constant),
        });
        Self {
            registers: parts.map(|part| part.0),
            constants: parts.map(|part| part.1),
            destination,
        }
    }

    /// The value of a source of this type.
    #[inline(always)]
    pub fn source(&self, scalars: &Scalars, index: usize, kind: Type) -> u64 {
        read(scalars, self.registers[index], kind.words()) | self.constants[index]
    }

    /// Reads the sources, calls `operation`, and writes what it gives.
    #[inline(always)]
    pub(super) fn apply(
        &self,
        scalars: &mut Scalars,
        (sources, result, writes_flag): ([Type; 3], Type, bool),
        operation: impl Fn(&Inputs) -> (u64, bool),
    ) {
        let source = |index: usize| self.source(scalars, index, sources[index]);
        let flag = read(scalars, sgpr::SCC, 1) != 0;
        let (value, flag) =
            operation(&Inputs { values: [source(0), source(1), source(2)], flag, lane: 0 });
        if writes_flag {
            write(scalars, sgpr::SCC, 1, flag.into());
        }
        write(scalars, self.destination, result.words(), value);
    }
}

pub(super) type ScalarFn = Box<dyn Fn(&mut Scalars, &Wiring) + Send + Sync>;

pub(super) fn compile<Arguments, F: Function<Arguments>>(function: F) -> ScalarFn {
    Box::new(move |scalars, wiring| {
        let signature = (F::SOURCES, F::Output::TYPE, F::Output::WRITES_FLAG);
        wiring.apply(scalars, signature, |inputs| function.call(inputs));
    })
}

/// Any bitwise operation on two registers, as the coefficients of `k0 ^ k1 & a ^ k2 & b ^ k3 & a &
/// b`.
#[derive(Clone, Copy)]
struct Step {
    coefficients: [u64; 4],
    sources: [u8; 2],
    destination: u8,
}

impl Step {
    #[inline(always)]
    fn apply<const WORDS: usize>(&self, scalars: &mut Scalars) -> u64 {
        let [k0, k1, k2, k3] = self.coefficients;
        let (a, b) = (read(scalars, self.sources[0], WORDS), read(scalars, self.sources[1], WORDS));
        let value = k0 ^ k1 & a ^ (k2 ^ k3 & a) & b;
        write(scalars, self.destination, WORDS, value);
        value
    }
}

/// Bitwise operations of one width, one after the other. Divergent code is mostly these, on masks,
/// and in this form they need no call.
pub struct Bitwise {
    steps: Vec<Step>,
    /// How many steps there are up to the last that sets SCC. What earlier ones set is never seen.
    flagged: usize,
    wide: bool,
}

impl Bitwise {
    /// One step, if the operation is bitwise.
    pub fn new(semantics: &Semantics, wiring: &Wiring) -> Option<Self> {
        let result = |a: u64, b: u64| {
            let value = |index: usize, probe| {
                if wiring.registers[index] == sgpr::ZERO { wiring.constants[index] } else { probe }
            };
            semantics
                .apply(&Inputs { values: [value(0, a), value(1, b), 0], ..Inputs::default() })
                .0
        };
        let [neither, a, b, both] =
            (semantics.bitwise && !wiring.registers.contains(&sgpr::SCC))
                .then(|| [result(0, 0), result(!0, 0), result(0, !0), result(!0, !0)])?;
        let step = Step {
            coefficients: [neither, neither ^ a, neither ^ b, neither ^ a ^ b ^ both],
            sources: [wiring.registers[0], wiring.registers[1]],
            destination: wiring.destination,
        };
        let (flagged, wide) = (semantics.writes_flag.into(), semantics.result.words() == 2);
        Some(Self { steps: vec![step], flagged, wide })
    }

    /// The same, after a move.
    pub fn after_copying(mut self, from: u8, destination: u8) -> Self {
        self.steps.insert(0, Step { coefficients: [0, !0, 0, 0], sources: [from; 2], destination });
        Self { flagged: self.flagged + usize::from(self.flagged > 0), ..self }
    }

    /// Adds the steps of `next`, if they have the same width.
    pub fn extend(&mut self, next: &Self) -> bool {
        if self.wide == next.wide {
            if next.flagged > 0 {
                self.flagged = self.steps.len() + next.flagged;
            }
            self.steps.extend(&next.steps);
        }
        self.wide == next.wide
    }

    /// Executes the steps.
    #[inline(always)]
    pub fn apply(&self, scalars: &mut Scalars) {
        if self.wide { self.apply_to::<2>(scalars) } else { self.apply_to::<1>(scalars) }
    }

    #[inline(always)]
    fn apply_to<const WORDS: usize>(&self, scalars: &mut Scalars) {
        let (flagged, rest) = self.steps.split_at(self.flagged);
        if let Some(value) = flagged.iter().fold(None, |_, step| Some(step.apply::<WORDS>(scalars)))
        {
            write(scalars, sgpr::SCC, 1, (value != 0).into());
        }
        rest.iter().for_each(|step| _ = step.apply::<WORDS>(scalars));
    }
}

#[inline(always)]
fn read(scalars: &Scalars, register: u8, words: usize) -> u64 {
    let high = if words == 2 { scalars[usize::from(register) + 1] } else { 0 };
    u64::from(high) << 32 | u64::from(scalars[usize::from(register)])
}

#[inline(always)]
fn write(scalars: &mut Scalars, register: u8, words: usize, value: u64) {
    scalars[register.into()..][..words]
        .copy_from_slice(&[value as u32, (value >> 32) as u32][..words]);
}
