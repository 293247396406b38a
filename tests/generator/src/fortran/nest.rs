//! Nests of `do` loops, and a subscript of its own for each iteration.

use super::Generator;
use super::scope::{Piece, Scope};
use super::types::{INTEGER, Type};
use super::variable::{Dimension, Variable};
use crate::code::Code;

pub struct Loop {
    pub counter: Variable,
    /// The first and last values, and perhaps the step.
    pub range: Vec<String>,
    pub count: u32,
    /// An array's dimension with room for each iteration, and this iteration's subscript in it.
    pub slot: (Dimension, String),
}

/// The first loop is the outermost.
pub fn enclose(nest: &[Loop], body: Code) -> Code {
    nest.iter().rev().fold(body, |body, it| {
        body.within(format!("do {} = {}", it.counter.name, it.range.join(", ")), "end do")
    })
}

impl Generator {
    /// Up to three loops, with about `most` iterations in all at the most.
    pub(super) fn nest(&self, scope: &Scope, most: u32) -> Vec<Loop> {
        let depth = if most < 8 { 1 } else { self.dice.weighted(&[(6, 1), (3, 2), (1, 3)]) };
        let each = (1..).take_while(|count: &u32| count.pow(depth) <= most).last().unwrap_or(1);
        (0..depth).map(|_| self.one_loop(scope, each)).collect()
    }

    fn one_loop(&self, scope: &Scope, most: u32) -> Loop {
        let count = match self.dice.roll(0..=29) {
            few @ (0 | 1) => few,
            _ => self.dice.roll(most.div_ceil(3)..=most),
        };
        let wide = self.dice.chance(20);
        let counter = self.scalar(scope, "i", if wide { Type::Integer(8) } else { INTEGER });
        let step: i64 = self.dice.weighted(&[(12, 1), (3, -1), (2, 2), (1, 7), (2, -3)]);
        let first = if wide && self.dice.chance(50) { 5_000_000_000 } else { self.lower_bound() };
        let slack = i64::from(self.dice.roll(0..=6)) % step * step.signum();
        let last = first + step * (i64::from(count) - 1) + slack;

        let suffix = if wide { "_8" } else { "" };
        let bound = |value: i64, percent| {
            format!("{value}{suffix}{}", if self.dice.chance(percent) { " * one" } else { "" })
        };
        let mut range = vec![bound(first, 15), bound(last, 65)];
        range.extend((step != 1 || self.dice.chance(8)).then(|| bound(step, 50)));
        let (name, stride) = (&counter.name, step.abs());
        let (lower, subscript) = match step {
            1 if first < 10 => (first, name.clone()),
            -1 if first < 10 => (last.min(first), name.clone()),
            1 => (0, format!("{name} - {first}{suffix}")),
            ..=0 => (0, format!("({first}{suffix} - {name}) / {stride}")),
            _ => (
                0,
                format!(
                    "({name} {} {}{suffix}) / {stride}",
                    if first < 0 { '+' } else { '-' },
                    first.abs()
                ),
            ),
        };
        Loop { counter, range, count, slot: (Dimension { lower, extent: count.max(1) }, subscript) }
    }

    /// Plain loops over a variable. `body` is given the element and the counters' names.
    pub(super) fn each_element(
        &self,
        scope: &Scope,
        variable: &Variable,
        body: impl FnOnce(&str, Vec<String>) -> String,
    ) -> Piece {
        let counters =
            Vec::from_iter(variable.shape.iter().map(|_| self.scalar(scope, "i", INTEGER).name));
        let element = variable.at(|n, _| counters[n].clone());
        let mut code = Code::from(body(&element, counters.clone()));
        for (counter, it) in counters.iter().zip(&variable.shape) {
            code = code.within(format!("do {counter} = {}, {}", it.lower, it.upper()), "end do");
        }
        Piece { code, written: counters, ..Piece::default() }
    }

    /// Gives each element a value of its own.
    pub(super) fn fill(&self, scope: &Scope, variable: &Variable) -> Piece {
        self.each_element(scope, variable, |element, mut terms| {
            terms.push(self.key(scope));
            format!("{element} = {}", variable.ty.make(&self.mix(terms)))
        })
    }

    /// Makes the integer `digest` depend on all of a variable.
    pub(super) fn fold(&self, scope: &Scope, variable: &Variable, digest: &str) -> Piece {
        self.each_element(scope, variable, |element, _| chain(digest, &variable.ty.hash(element)))
    }
}

/// An update of `digest` that shows how often it is run, and in which order.
pub fn chain(digest: &str, value: &str) -> String {
    format!("{digest} = mod(31 * {digest} + {value}, 1000003)")
}
