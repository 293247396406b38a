//! Runs an operation on scalar registers.

use super::Meaning;
use super::value::{Function, Inputs, Output, Type};
use crate::instruction::{Scalar, sgpr};

/// The scalar registers, indexed as in [`sgpr`]. The last only completes a pair.
pub(crate) type Scalars = [u32; 257];

/// A scalar instruction's operands, in a form that takes no branch to read: each source is a
/// register ORed with a constant, of which one is zero.
#[derive(Clone, Copy)]
pub(crate) struct Wiring {
    pub registers: [u8; 3],
    constants: [u64; 3],
    pub destination: u8,
}

impl Wiring {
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

pub(super) type Kernel = Box<dyn Fn(&mut Scalars, &Wiring) + Send + Sync>;

pub(super) fn kernel<Arguments, F: Function<Arguments>>(function: F) -> Kernel {
    Box::new(move |scalars, wiring| {
        let signature = (F::SOURCES, F::Output::TYPE, F::Output::WRITES_FLAG);
        wiring.apply(scalars, signature, |inputs| function.call(inputs));
    })
}

/// Any bitwise operation on two registers, as the coefficients of `k0 ^ k1 & a ^ k2 & b ^ k3 & a &
/// b`. Divergent code is mostly these, on masks, and in this form they need no call.
#[derive(Clone, Copy)]
pub(crate) struct Bitwise {
    coefficients: [u64; 4],
    sources: [u8; 2],
    destination: u8,
    flag: u8,
    wide: bool,
}

impl Bitwise {
    pub fn new(meaning: &Meaning, wiring: &Wiring) -> Option<Self> {
        let result = |a: u64, b: u64| {
            let value = |index: usize, probe| {
                if wiring.registers[index] == sgpr::ZERO { wiring.constants[index] } else { probe }
            };
            meaning.apply(&Inputs { values: [value(0, a), value(1, b), 0], ..Inputs::default() }).0
        };
        let [neither, a, b, both] = meaning
            .bitwise
            .then(|| [result(0, 0), result(!0, 0), result(0, !0), result(!0, !0)])?;
        Some(Self {
            coefficients: [neither, neither ^ a, neither ^ b, neither ^ a ^ b ^ both],
            sources: [wiring.registers[0], wiring.registers[1]],
            destination: wiring.destination,
            flag: if meaning.writes_flag { sgpr::SCC } else { sgpr::DISCARD },
            wide: meaning.result.words() == 2,
        })
    }

    /// A move of the same width.
    pub fn copying(self, from: u8, destination: u8) -> Self {
        Self {
            coefficients: [0, !0, 0, 0],
            sources: [from; 2],
            destination,
            flag: sgpr::DISCARD,
            ..self
        }
    }

    #[inline(always)]
    pub fn apply(&self, scalars: &mut Scalars) {
        if self.wide { self.apply_to::<2>(scalars) } else { self.apply_to::<1>(scalars) }
    }

    #[inline(always)]
    fn apply_to<const WORDS: usize>(&self, scalars: &mut Scalars) {
        let [k0, k1, k2, k3] = self.coefficients;
        let (a, b) = (read(scalars, self.sources[0], WORDS), read(scalars, self.sources[1], WORDS));
        let value = k0 ^ k1 & a ^ (k2 ^ k3 & a) & b;
        write(scalars, self.destination, WORDS, value);
        write(scalars, self.flag, 1, (value != 0).into());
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
