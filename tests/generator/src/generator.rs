//! What holds for a whole program. The other modules each add methods that write one part of it.

use std::cell::Cell;

use crate::Language;
use crate::dice::Dice;
use crate::function::Function;
use crate::names::Names;
use crate::types::{SCALARS, Type};

pub struct Generator {
    pub dice: Dice,
    pub language: Language,
    pub features: Features,
    /// The structs that are defined so far.
    pub records: Vec<Type>,
    /// The functions that are defined so far.
    pub functions: Vec<Function>,
    /// Whether a kernel has used the lock that `main` must then initialise.
    pub uses_global_lock: Cell<bool>,
    /// How many variables in a hundred are structs, once there are any.
    record_share: u32,
    names: Names,
}

/// What only some programs may use. Each changes how a whole kernel is compiled, or costs time,
/// so it would hide other faults if it were everywhere.
pub struct Features {
    pub complex: bool,
    pub dynamic_stack: bool,
    pub locks: bool,
    pub nesting: bool,
    pub scans: bool,
    pub tasks: bool,
    /// Combined kernels alternate with `teams distribute`, and have few statements and mostly
    /// structs. The optimiser can then turn the latter into SPMD kernels, with shared functions.
    pub terse: bool,
}

impl Generator {
    pub fn new(seed: u64) -> Self {
        let dice = Dice::new(seed);
        let language = dice.pick(&[Language::C, Language::Cxx]);
        let features = Features {
            complex: language == Language::Cxx && dice.chance(10),
            dynamic_stack: dice.chance(20),
            locks: dice.chance(15),
            nesting: dice.chance(20),
            scans: dice.chance(15),
            tasks: dice.chance(12),
            terse: dice.chance(20),
        };
        Self {
            record_share: if features.terse { 85 } else { dice.pick(&[20, 50]) },
            dice,
            language,
            features,
            records: Vec::new(),
            functions: Vec::new(),
            uses_global_lock: Cell::new(false),
            names: Names::default(),
        }
    }

    /// A name that the program does not have yet.
    pub fn name(&self, stem: &str) -> String {
        self.names.fresh(stem)
    }

    pub fn scalar_type(&self) -> Type {
        Type::Scalar(self.dice.pick(&SCALARS))
    }

    pub fn any_type(&self) -> Type {
        let record = self.dice.pick_where(&self.records, |_| true).copied();
        record.filter(|_| self.dice.chance(self.record_share)).unwrap_or_else(|| self.scalar_type())
    }
}
