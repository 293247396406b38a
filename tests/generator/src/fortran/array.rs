//! Array assignments and intrinsics, on temporaries so small that every sum is exact.

use super::Generator;
use super::scope::{Piece, Scope};
use super::types::{INTEGER, Type};
use super::variable::{Dimension, Variable};

impl Generator {
    pub(super) fn array_statements(&self, scope: &Scope) -> Piece {
        let ty = self.dice.pick(&[INTEGER, Type::Real(4), Type::Real(8)]);
        let extent = self.dice.roll(2..=4);
        let form = self.dice.roll(0..=7);
        let new = |stem, rank| {
            // flang's optimised `cshift` is wrong for other lower bounds.
            let lower = || if form == 4 { 1 } else { self.lower_bound() };
            let dimension = |_| Dimension { lower: lower(), extent };
            self.array(scope, stem, ty, (0..rank).map(dimension).collect())
        };
        let mut piece = Piece::default();
        let rank = self.dice.roll(1..=2);
        let source = new("work", rank);
        piece.run(self.fill(scope, &source));

        let (a, key) = (&source.name, self.key(scope));
        let reversed = source.at(|_, it| format!("{}:{}:-1", it.upper(), it.lower));
        let (result_rank, value) = match (form, rank) {
            (0, _) => (0, format!("sum({a})")),
            (1, _) => (0, format!("{}({a})", self.dice.pick(&["maxval", "minval"]))),
            (2 | 3, 1) => (0, format!("dot_product({a}, {reversed})")),
            (2, _) => (2, format!("matmul({a}, transpose({a}))")),
            (3, _) => (1, format!("matmul({a}, {a}(:, {}))", source.shape[1].upper())),
            (4, _) => (rank, format!("cshift({a}, mod({key}, 5) - 2, {rank})")),
            (5, 2) => (1, format!("sum({a}, dim={})", self.dice.roll(1..=2))),
            (6, _) => (rank, format!("merge({a}, -{a}, {a} > {key} / 2)")),
            _ => (rank, format!("2 * {a} - {reversed}")),
        };
        let result = new("tmp", result_rank);
        piece.code.line(format!("{} = {value}", self.whole(&result)));
        if result_rank > 0 && self.dice.chance(25) {
            piece.code.line(format!("where ({0} < 100) {0} = {key}", result.name));
        }
        piece.written.extend([source.name, result.name.clone()]);
        piece.results.push(result);
        piece
    }

    fn whole(&self, variable: &Variable) -> String {
        if self.dice.chance(50) { variable.at(|_, _| ":".into()) } else { variable.name.clone() }
    }
}
