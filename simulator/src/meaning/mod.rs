//! What each arithmetic operation means, written once as a function of one lane.
//!
//! An operation is a closure such as `|a: f32, b: f32| a + b`. Its signature tells the decoder how
//! wide the operands are and how to read constants and modifiers. A `bool` argument is the lane's
//! bit of a mask, or SCC; a `bool` result is written to one. Scalar, vector, packed and atomic
//! instructions of every generation share these closures.

mod atomic;
mod compare;
mod convert;
mod division;
mod float;
mod half;
mod integer;
mod narrow;
mod packed;
mod row;
mod scalar;
mod value;
mod wide;

use std::collections::BTreeMap;
use std::sync::{Mutex, PoisonError};

pub(crate) use half::F16;
pub(crate) use narrow::{Bitwise, Scalars, Wiring};
pub(crate) use row::{Pair, Row, lanes};
pub(crate) use value::{Float, Inputs, Type, Value};
use value::{Function, Output};
pub(crate) use wide::Kernel;

type LaneFunction = Box<dyn Fn(&Inputs) -> (u64, bool) + Send + Sync>;

/// One operation.
pub(crate) struct Meaning {
    /// [`Type::None`] where there is no such source.
    pub sources: [Type; 3],
    /// [`Type::None`] for a comparison.
    pub result: Type,
    pub reads_flag: bool,
    pub writes_flag: bool,
    /// Subnormal sources stay as they are even in a mode that flushes them.
    pub keeps_subnormals: bool,
    /// Each bit of the result depends only on the same bit of the sources, and a flag says whether
    /// any is set.
    pub bitwise: bool,
    lane: LaneFunction,
    pub wide: Option<Box<Kernel>>,
    narrow: Option<narrow::Kernel>,
}

impl Meaning {
    /// The operation with this canonical name, if it is implemented.
    pub fn find(name: &str) -> Option<&'static Self> {
        Self::variant(name, Variant::default())
    }

    /// Like [`find`](Self::find), for an instruction whose bits change the operation.
    pub fn variant(name: &str, variant: Variant) -> Option<&'static Self> {
        type Known = BTreeMap<Variant, BTreeMap<String, Option<&'static Meaning>>>;
        static KNOWN: Mutex<Known> = Mutex::new(BTreeMap::new());
        let mut known = KNOWN.lock().unwrap_or_else(PoisonError::into_inner);
        let known = known.entry(variant).or_default();
        if let Some(&meaning) = known.get(name) {
            return meaning;
        }
        let meaning = define(name, variant).map(|meaning| &*Box::leak(Box::new(meaning)));
        known.insert(name.to_owned(), meaning);
        meaning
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

        result: &Pair,
        sources: &[&Pair; 3],
        active: u64,
        flags: u64,
    ) -> u64 {
        match &self.wide {
            Some(kernel) => kernel(result, sources[0], sources[1], sources[2], active, flags),
            None => self.apply_by_lane(result, sources, active, flags),
        }
    }

    /// Reads and writes scalar registers, with SCC for the flag.
    #[inline(always)]
    pub fn apply_to_scalars(&self, scalars: &mut Scalars, wiring: &Wiring) {
        match &self.narrow {
            Some(kernel) => kernel(scalars, wiring),
            None => self.apply_by_wiring(scalars, wiring),
        }
    }

    #[inline(never)]
    fn apply_by_wiring(&self, scalars: &mut Scalars, wiring: &Wiring) {
        wiring.apply(scalars, (self.sources, self.result, self.writes_flag), &self.lane);
    }

    #[inline(never)]
    fn apply_by_lane(&self, result: &Pair, sources: &[&Pair; 3], active: u64, flags: u64) -> u64 {
        let mut flags_out = 0;
        for lane in lanes(active) {
            let read = |index: usize| Row::read(sources[index], lane);
            let values = [read(0), read(1), read(2)];
            let (value, flag) =
                self.apply(&Inputs { values, flag: flags >> lane & 1 != 0, lane: lane as u32 });
            Row::write(&result[..self.result.words()], lane, value);
            flags_out |= u64::from(flag) << lane;
        }
        flags_out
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
}

fn define(name: &str, variant: Variant) -> Option<Meaning> {
    let (unit, operation) = name.split_once('_')?;
    match unit {
        "v" if variant.saturate => {
            integer::saturating(operation).or_else(|| packed::define(operation, variant))
        }
        "v" => integer::define(operation, variant.selector).or_else(|| {
            let definitions = [float::define, compare::define, convert::define];
            definitions
                .iter()
                .find_map(|define| define(operation))
                .or_else(|| packed::define(operation, variant))
        }),
        "s" => [scalar::define, float::define, compare::define, convert::define]
            .iter()
            .find_map(|define| define(operation)),
        "atomic" => atomic::define(operation),
        _ => None,
    }
}

/// An operation that runs one lane at a time.
fn op<Arguments, F: Function<Arguments>>(function: F) -> Meaning {
    Meaning {
        sources: F::SOURCES,
        result: F::Output::TYPE,
        reads_flag: F::READS_FLAG,
        writes_flag: F::Output::WRITES_FLAG,
        keeps_subnormals: false,
        bitwise: false,
        lane: Box::new(move |inputs| function.call(inputs)),
        wide: None,
        narrow: None,
    }
}

/// An operation that is common enough to be compiled for the host's vector unit as well.
fn fast<Arguments, F: Function<Arguments>>(function: F) -> Meaning {
    Meaning { wide: wide::kernel(function), ..op(function) }
}

/// An operation that is common enough to be compiled for scalar registers as well.
fn quick<Arguments, F: Function<Arguments>>(function: F) -> Meaning {
    Meaning { narrow: Some(narrow::kernel(function)), ..op(function) }
}

/// Both [`fast`] and [`quick`].
fn everywhere<Arguments, F: Function<Arguments>>(function: F) -> Meaning {
    Meaning { wide: wide::kernel(function), ..quick(function) }
}
