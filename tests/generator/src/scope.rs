//! What the code at one place may do without a race.
//!
//! No other thread writes a readable variable while the code runs, and none touches a writable one.
//! Each value is the same as in a sequential run. Every scope also has `int one`, which is `argc`.

use crate::accumulator::Accumulator;
use crate::code::Code;
use crate::types::Type;

#[derive(Clone)]
pub struct Variable {
    pub name: String,
    pub ty: Type,
    /// For an array. It is never 0.
    pub length: Option<u32>,
}

impl Variable {
    pub fn single(name: impl Into<String>, ty: Type) -> Self {
        Self { name: name.into(), ty, length: None }
    }

    /// The variable, or the element of it that an `unsigned` value chooses.
    pub fn place(&self, choice: &str) -> String {
        match self.length {
            Some(length) => format!("{}[{choice} % {length}]", self.name),
            None => self.name.clone(),
        }
    }

    /// A definition that gives each element a value of the variable's type. That may depend on `j`,
    /// the element's index, if it is an array.
    pub fn define(&self, value: &str) -> Code {
        let Self { name, ty, length } = self;
        let Some(length) = length else { return format!("{ty} {name} = {value};").into() };
        let mut code = Code::from(format!("{ty} {name}[{length}];"));
        code.line(format!("for (unsigned j = 0; j < {length}; j++) {name}[j] = {value};"));
        code
    }

    /// A statement that makes the `unsigned` variable `digest` depend on all of this one.
    pub fn fold_into(&self, digest: &str) -> String {
        let fold = |place: &str| format!("{digest} = {digest} * 31 + {};", self.ty.hash(place));
        match self.length {
            Some(length) => {
                format!("for (int j = 0; j < {length}; j++) {}", fold(&format!("{}[j]", self.name)))
            }
            None => fold(&self.name),
        }
    }
}

/// Which constructs the code may contain.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Level {
    /// `main`, which starts kernels.
    Host,
    /// A team's sequential part.
    Team,
    /// A thread of a parallel region, which may start tasks and nested regions.
    Thread,
    /// Code without directives, as in a `simd` loop or a function that one may call.
    Plain,
}

#[derive(Clone)]
pub struct Scope {
    pub level: Level,
    /// In the order of their definitions.
    pub readable: Vec<Variable>,
    pub writable: Vec<Variable>,
    /// Those of the enclosing loop, to which an inner loop may also contribute.
    pub accumulators: Vec<Accumulator>,
    /// The most times that the code is taken to run in one launch. It bounds the loops inside.
    pub repeats: u32,
    /// How many more blocks may be nested.
    pub depth: u32,
}

impl Scope {
    pub fn new(level: Level, repeats: u32, readable: Vec<Variable>) -> Self {
        Self { level, readable, writable: Vec::new(), accumulators: Vec::new(), repeats, depth: 3 }
    }

    /// The scope of a block that the same thread runs up to `times` times.
    pub fn block(&self, times: u32) -> Self {
        let (repeats, depth) = (self.repeats * times.max(1), self.depth.saturating_sub(1));
        Self { repeats, depth, ..self.clone() }
    }

    /// The scope of a block that other threads may run at once, while this one waits for them.
    pub fn concurrent(&self, level: Level, times: u32) -> Self {
        Self { level, writable: Vec::new(), accumulators: Vec::new(), ..self.block(times) }
    }

    pub fn own(&mut self, variable: Variable) {
        self.readable.push(variable.clone());
        self.writable.push(variable);
    }
}
