//! Integer expressions. Each is a primary whose value is in `0..MODULUS`, so none can overflow.

use super::Generator;
use super::scope::Scope;
use super::types::{INTEGER, MODULUS};
use super::variable::Variable;

impl Generator {
    pub(super) fn constant(&self) -> String {
        self.dice.roll(2..=MODULUS - 1).to_string()
    }

    /// It depends on the newest variable, so that little of what is computed goes unused.
    pub(super) fn expression(&self, scope: &Scope) -> String {
        let newest = scope.readable.last().expect("`one` is always there");
        let terms = [newest, &self.dice.pick(&scope.readable)];
        self.mix(terms.map(|variable| self.term(scope, variable)))
    }

    pub(super) fn mix(&self, terms: impl IntoIterator<Item = String>) -> String {
        let terms = terms.into_iter().map(|term| format!("{} * {term}", self.dice.roll(2..=97)));
        format!(
            "modulo({}, {MODULUS})",
            Vec::from_iter(terms).join(self.dice.pick(&[" + ", " - "]))
        )
    }

    pub(super) fn condition(&self, scope: &Scope) -> String {
        let relation = self.dice.pick(&["==", "/=", ">"]);
        format!("mod({}, 3) {relation} 1", self.key(scope))
    }

    /// An element of a variable that differs from one iteration to the next.
    pub(super) fn element(&self, scope: &Scope, variable: &Variable) -> String {
        variable.at(|_, dimension| dimension.subscript(&self.key(scope)))
    }

    /// The value of a variable, or of one of its elements. It may be negative, or up to a million.
    pub(super) fn term(&self, scope: &Scope, variable: &Variable) -> String {
        if is_key(variable) || variable.name.starts_with('i') && variable.ty == INTEGER {
            return self.element(scope, variable);
        }
        variable.ty.hash(&self.element(scope, variable))
    }

    /// The name of an integer that holds an expression's value.
    pub(super) fn key(&self, scope: &Scope) -> String {
        let keys = Vec::from_iter(scope.readable.iter().filter(|it| is_key(it)));
        self.dice.pick(&keys[keys.len().saturating_sub(2)..]).name.clone()
    }
}

/// Integers called `k...` hold values of expressions, and those called `i...` are as small.
fn is_key(variable: &Variable) -> bool {
    variable.name == "one" || variable.name.starts_with('k')
}
