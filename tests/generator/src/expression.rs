//! Expressions. Each is `unsigned`, has no side effect, is defined for all values of its variables,
//! and needs no more brackets to be an operand.

use crate::function::Kind;
use crate::generator::Generator;
use crate::scope::{Scope, Variable};

impl Generator {
    pub fn expression(&self, scope: &Scope) -> String {
        self.tree(scope, self.dice.roll(1..=2))
    }

    pub fn condition(&self, scope: &Scope) -> String {
        let left = self.leaf(scope);
        match self.dice.roll(0..=2) {
            0 => format!("{left} % {} == 0", self.dice.roll(2..=5)),
            1 => format!("({left} & {}) != 0", 1 << self.dice.roll(0..=5)),
            _ => format!("(signed char){left} < (signed char){}", self.leaf(scope)),
        }
    }

    /// A constant, or more often a variable. Recent ones are preferred, since they differ between
    /// threads or come from other threads.
    pub fn leaf(&self, scope: &Scope) -> String {
        let recent = scope.readable.len().saturating_sub(3);
        let choices = &scope.readable[if self.dice.chance(50) { recent } else { 0 }..];
        match self.dice.pick_where(choices, |_| true) {
            Some(variable) if self.dice.chance(90) => self.read(scope, variable),
            _ => self.constant(),
        }
    }

    /// The variable, or an element a little after the one that the latest single value chooses.
    pub fn read(&self, scope: &Scope, variable: &Variable) -> String {
        let latest = scope.readable.iter().rfind(|other| other.length.is_none());
        let base = latest.map_or_else(|| self.constant(), |other| other.ty.hash(&other.name));
        variable.ty.hash(&variable.place(&format!("({base} + {})", self.dice.roll(0..=2))))
    }

    pub fn constant(&self) -> String {
        format!("{}u", self.dice.roll(0..=self.dice.pick(&[9, 300, u32::MAX])))
    }

    fn tree(&self, scope: &Scope, height: u32) -> String {
        if height == 0 {
            return self.leaf(scope);
        }
        let (a, b) =
            (self.tree(scope, height - 1), self.tree(scope, self.dice.roll(0..=height - 1)));
        let pure = self.dice.pick_where(&self.functions, |function| function.kind == Kind::Pure);
        if let Some(function) = pure.filter(|_| self.dice.chance(12)) {
            return format!("{}(one, {a}, {b})", function.name);
        }
        match self.dice.roll(0..=15) {
            0 => format!("({a} / ({b} % 7 + 1))"),
            1 => format!("({a} {} ({b} & 7))", self.dice.pick(&["<<", ">>"])),
            2 | 3 => format!("({} ? {a} : {b})", self.condition(scope)),
            4 => format!("(unsigned)((long)(int){a} * (short){b} >> 5)"),
            5 => {
                let real = self.dice.pick(&["float", "double"]);
                format!("(unsigned)(int)(({real})({a} % 99) * ({real})({b} % 99) - 50)")
            }
            6 => format!("({a} * {} + {b})", self.constant()),
            _ => format!("({a} {} {b})", self.dice.pick(&["+", "+", "-", "^", "^", "*", "|"])),
        }
    }
}
