//! What each arithmetic operation means, written once as a function of one lane.
//!
//! An operation is a closure such as `|a: f32, b: f32| a + b`. Its signature tells the decoder how
//! wide the operands are and how to read constants and modifiers. A `bool` argument is the lane's
//! bit of a mask, or SCC; a `bool` result is written to one. Scalar, vector, packed and atomic
//! instructions of every generation share these closures.

mod atomic;
mod byte_float;
mod compare;
mod convert;
mod division;
mod float;
mod half;
mod integer;
mod matrix;
mod packed;
mod rounding;
mod scalar;
mod sgpr;
mod simd;
mod value;
mod vgpr;

use std::collections::BTreeMap;
use std::sync::{Mutex, PoisonError};

pub use half::Half;
pub use rounding::to_half;
pub use sgpr::{Bitwise, Scalars, Wiring};
pub use simd::{SimdFn, vectorised};
pub use value::{Float, Inputs, Type, Value};
use value::{Function, Output};
pub use vgpr::{Vgpr, VgprPair, lanes};

use crate::opcode::{Stem, Suffix};

/// An operation's name, which is the same on every processor.
pub type Name = (Stem, Suffix);

/// The kinds of instruction whose operations of one name may differ.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Class {
    Scalar,
    Vector,
    Atomic,
}

type LaneFunction = Box<dyn Fn(&Inputs) -> (u64, bool) + Send + Sync>;

/// One operation.
pub struct Semantics {
    /// [`Type::None`] where there is no such source.
    pub sources: [Type; 3],
    /// [`Type::None`] for a comparison.
    pub result: Type,
    /// It takes a `bool`.
    pub reads_flag: bool,
    /// It gives one.
    pub writes_flag: bool,
    /// Subnormal sources stay as they are even in a mode that flushes them.
    pub keeps_subnormals: bool,
    /// It multiplies two `f32`. A mode that flushes results does so before it rounds the product.
    pub is_product: bool,
    /// Each bit of the result depends only on the same bit of the sources, and a flag says whether
    /// any is set.
    pub bitwise: bool,
    lane: LaneFunction,
    /// Its form for the host's vector unit, if it has one.
    pub simd: Option<Box<SimdFn>>,
    scalar: Option<sgpr::ScalarFn>,
    /// Its form for the other rounding modes, if it obeys them.
    directed: Option<rounding::Directed>,
}

impl Semantics {
    /// The operation with this name, if it is implemented.
    pub(crate) fn find(class: Class, name: Name, variant: Variant) -> Option<&'static Self> {
        type Known = BTreeMap<(Class, Name, Variant), Option<&'static Semantics>>;
        static KNOWN: Mutex<Known> = Mutex::new(BTreeMap::new());
        let mut known = KNOWN.lock().unwrap_or_else(PoisonError::into_inner);
        let leaked =
            || define(class, name, variant).map(|semantics| &*Box::leak(Box::new(semantics)));
        *known.entry((class, name, variant)).or_insert_with(leaked)
    }

    /// The result and the flag of one lane.
    #[inline]
    pub fn apply(&self, inputs: &Inputs) -> (u64, bool) {
        (self.lane)(inputs)
    }

    /// Writes the results of the `active` lanes and returns their flags. `result` may be one of the
    /// sources.
    #[inline]
    pub fn apply_to_wave(
        &self,
        result: &VgprPair,
        sources: &[&VgprPair; 3],
        active: u64,
        flags: u64,
    ) -> u64 {
        match &self.simd {
            Some(function) => function(result, sources[0], sources[1], sources[2], active, flags),
            None => self.apply_by_lane(result, sources, active, flags),
        }
    }

    /// Reads and writes scalar registers, with SCC for the flag.
    #[inline(always)]
    pub fn apply_to_scalars(&self, scalars: &mut Scalars, wiring: &Wiring) {
        match &self.scalar {
            Some(function) => function(scalars, wiring),
            None => self.apply_by_wiring(scalars, wiring),
        }
    }

    /// Likewise, but it rounds as a `MODE` register says.
    pub fn round_to_scalars(&self, scalars: &mut Scalars, wiring: &Wiring, mode: u32) {
        match self.rounded_by(mode) {
            Some(lane) => wiring.apply(scalars, (self.sources, self.result, false), lane),
            None => self.apply_to_scalars(scalars, wiring),
        }
    }

    /// Whether the rounding mode matters to it.
    pub(crate) fn rounds(&self) -> bool {
        self.directed.is_some()
    }

    #[inline(never)]
    fn apply_by_wiring(&self, scalars: &mut Scalars, wiring: &Wiring) {
        wiring.apply(scalars, (self.sources, self.result, self.writes_flag), &self.lane);
    }

    #[inline(never)]
    fn apply_by_lane(
        &self,
        result: &VgprPair,
        sources: &[&VgprPair; 3],
        active: u64,
        flags: u64,
    ) -> u64 {
        let mut flags_out = 0;
        for lane in lanes(active) {
            let read = |index: usize| Vgpr::read(sources[index], lane);
            let values = [read(0), read(1), read(2)];
            let (value, flag) =
                self.apply(&Inputs { values, flag: flags >> lane & 1 != 0, lane: lane as u32 });
            Vgpr::write(&result[..self.result.words()], lane, value);
            flags_out |= u64::from(flag) << lane;
        }
        flags_out
    }

    fn flushing_as_product(self) -> Self {
        Self { is_product: true, ..self }
    }

    fn bit_by_bit(self) -> Self {
        Self { bitwise: true, ..self }
    }

    fn keeping_subnormals(self) -> Self {
        Self { keeps_subnormals: true, ..self }
    }
}

/// The bits of an instruction that select among operations of one name.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Variant {
    /// An integer result saturates instead of wrapping.
    pub saturate: bool,
    /// The truth table of `v_bitop3`, or how a dot product reads its sources.
    pub selector: u8,
    /// 8-bit floats are gfx942's.
    pub fnuz: bool,
}

fn define(class: Class, name: Name, variant: Variant) -> Option<Semantics> {
    let shared =
        || float::define(name).or_else(|| compare::define(name)).or_else(|| convert::define(name));
    let semantics = match class {
        Class::Vector if variant.saturate => {
            integer::saturating(name).or_else(|| packed::define(name, variant))
        }
        Class::Vector => integer::define(name, variant.selector)
            .or_else(shared)
            .or_else(|| packed::define(name, variant))
            .or_else(|| byte_float::define(name, variant)),
        Class::Scalar => scalar::define(name).or_else(shared),
        Class::Atomic => return atomic::define(name),
    };
    Some(Semantics { directed: rounding::define(name), ..semantics? })
}

/// An operation that runs one lane at a time.
fn op<Arguments, F: Function<Arguments>>(function: F) -> Semantics {
    Semantics {
        sources: F::SOURCES,
        result: F::Output::TYPE,
        reads_flag: F::READS_FLAG,
        writes_flag: F::Output::WRITES_FLAG,
        keeps_subnormals: false,
        is_product: false,
        bitwise: false,
        lane: Box::new(move |inputs| function.call(inputs)),
        simd: None,
        scalar: None,
        directed: None,
    }
}

/// An operation that is common enough to be compiled for the host's vector unit as well.
fn simd<Arguments, F: Function<Arguments>>(function: F) -> Semantics {
    Semantics { simd: simd::compile(function), ..op(function) }
}

/// An operation that is common enough to be compiled for scalar registers as well.
fn scalar<Arguments, F: Function<Arguments>>(function: F) -> Semantics {
    Semantics { scalar: Some(sgpr::compile(function)), ..op(function) }
}

/// Both [`simd`] and [`scalar`].
fn simd_and_scalar<Arguments, F: Function<Arguments>>(function: F) -> Semantics {
    Semantics { simd: simd::compile(function), ..scalar(function) }
}
