//! What the code at one place may read and update, and what a piece of code hands outwards.

use std::rc::Rc;

use super::accumulator::Accumulator;
use super::types::INTEGER;
use super::unit::Unit;
use super::variable::{Dimension, Variable};
use crate::code::Code;

#[derive(Clone, Default)]
pub struct Scope {
    pub unit: Rc<Unit>,
    /// Defined variables that no other thread is writing. The newest is last.
    pub readable: Vec<Variable>,
    /// Accumulators of which this thread has a copy of its own.
    pub reductions: Vec<Accumulator>,
    /// Accumulators that threads share, and update under `atomic` or `critical`.
    pub guarded: Vec<Accumulator>,
    /// In a team's sequential part, the subscripts that no other team has.
    pub owner: Vec<(Dimension, String)>,
    pub on_host: bool,
    /// In `simd`, `loop` or `do concurrent`, where threads may not synchronise.
    pub unordered: bool,
    /// In `do concurrent` or a pure function: no directive, and nothing allocatable is local.
    pub pure: bool,
    /// In `simd`, where flang has one copy of a private array for all lanes. So there are none.
    pub in_simd: bool,
    /// In `single` or `sections`, where flang is wrong with a private assumed-shape array that has
    /// lower bounds.
    pub in_single: bool,
    /// In a function, which calls no other.
    pub in_function: bool,
}

impl Scope {
    /// At the top of a procedure with these integer arguments.
    pub fn new(unit: Unit, arguments: &[&str]) -> Self {
        let readable = arguments.iter().map(|&name| Variable::scalar(name, INTEGER)).collect();
        Self { unit: unit.into(), readable, ..Self::default() }
    }
}

#[derive(Default)]
pub struct Piece {
    /// One thread runs it before `code`. It reads nothing but `one`.
    pub setup: Code,
    pub code: Code,
    /// What may be read once every thread has finished `code`.
    pub results: Vec<Variable>,
    /// All that it writes and has not made private. Each instance of the piece needs its own.
    pub written: Vec<String>,
}

impl Piece {
    pub fn initialise(&mut self, variable: &Variable, value: &str) {
        self.setup.line(format!("{} = {value}", variable.name));
        self.written.push(variable.name.clone());
    }

    pub fn add_result(&mut self, variable: &Variable, value: &str) {
        self.initialise(variable, value);
        self.results.push(variable.clone());
    }

    /// Runs `inner` next, with its setup, and returns its results.
    pub fn run(&mut self, inner: Piece) -> Vec<Variable> {
        self.code.append(inner.setup);
        self.code.append(inner.code);
        self.written.extend(inner.written);
        inner.results
    }

    /// Runs `inner` next, with its setup ahead of all of this piece.
    pub fn merge(&mut self, mut inner: Piece) {
        self.setup.append(std::mem::take(&mut inner.setup));
        let results = self.run(inner);
        self.results.extend(results);
    }
}
