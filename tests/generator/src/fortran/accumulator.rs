//! Variables that many iterations update, in ways whose order does not matter.

use super::Generator;
use super::scope::{Piece, Scope};
use super::types::{INTEGERS, NUMBERS, ORDERED, Type};
use super::variable::Variable;
use crate::code::Code;
use crate::dice::only_if;

const LOGICAL: &[Type] = &[Type::Logical];

/// With their weights, and the types that each takes.
const OPERATORS: [(u32, (&str, &[Type])); 11] = [
    (10, ("+", NUMBERS)),
    (2, ("*", NUMBERS)),
    (3, ("max", ORDERED)),
    (3, ("min", ORDERED)),
    (1, ("iand", INTEGERS)),
    (1, ("ior", INTEGERS)),
    (1, ("ieor", INTEGERS)),
    (1, (".and.", LOGICAL)),
    (1, (".or.", LOGICAL)),
    (1, (".eqv.", LOGICAL)),
    (1, (".neqv.", LOGICAL)),
];

#[derive(Clone)]
pub struct Accumulator {
    pub variable: Variable,
    operator: &'static str,
    guard: Guard,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Guard {
    /// Each thread has a copy.
    Reduction,
    Atomic,
    Critical,
    NamedCritical,
}

/// A clause called `name` for each run of accumulators with one operator.
pub fn reduction_clauses(name: &str, accumulators: &[Accumulator]) -> Vec<String> {
    let clause = |run: &[Accumulator]| {
        let names = Vec::from_iter(run.iter().map(|it| it.variable.name.as_str()));
        format!("{name}({}: {})", run[0].operator, names.join(", "))
    };
    accumulators.chunk_by(|a, b| a.operator == b.operator).map(clause).collect()
}

impl Generator {
    /// One accumulator, or two with the same operator, as results of `piece`.
    pub(super) fn accumulators(
        &self,
        scope: &Scope,
        guard: Guard,
        arrays: bool,
        piece: &mut Piece,
    ) -> Vec<Accumulator> {
        let (operator, types) = self.dice.weighted(&OPERATORS);
        let one = |_| {
            let variable =
                self.variable(scope, "total", self.dice.pick(types), only_if(arrays, 35));
            let initial = match operator {
                "iand" => "-2".into(),
                ".and." => ".true.".into(),
                ".or." => ".false.".into(),
                _ => variable.ty.make(&self.constant()),
            };
            piece.add_result(&variable, &initial);
            Accumulator { variable, operator, guard }
        };
        (0..self.dice.weighted(&[(4, 1), (1, 2)])).map(one).collect()
    }

    /// Updates each accumulator that `scope` has.
    pub(super) fn updates(&self, scope: &Scope) -> Code {
        let mut code = Code::default();
        for accumulator in scope.reductions.iter().chain(&scope.guarded) {
            let update = Code::from(self.update(scope, accumulator));
            match accumulator.guard {
                Guard::Reduction => code.append(update),
                Guard::Atomic => {
                    code.omp(self.dice.pick(&["atomic", "atomic update"]));
                    code.append(update);
                }
                Guard::Critical => code.append(update.within_omp("critical", &[])),
                Guard::NamedCritical => {
                    let name = format!("critical (guard_{})", accumulator.variable.name);
                    code.append(update.within_omp(&name, &[]));
                }
            }
        }
        code
    }

    fn update(&self, scope: &Scope, accumulator: &Accumulator) -> String {
        let Accumulator { variable, operator, guard } = accumulator;
        let whole = *guard != Guard::Atomic && self.dice.chance(25);
        let place = if whole { variable.name.clone() } else { self.element(scope, variable) };
        let (key, rare) = (self.key(scope), self.dice.pick(&[7, 61, 401]));
        // Most operands of the operators that saturate change nothing.
        let bit = format!("merge(ishft(1, mod({key}, 31)), 0, mod({key}, {rare}) == 0)");
        let operand = match (*operator, variable.ty) {
            ("*", Type::Complex(_)) => format!("merge((0, 1), (-1, 0), btest({key}, 2))"),
            ("*", _) => format!("merge(-1, 1, btest({key}, 2))"),
            ("iand", Type::Integer(kind)) => format!("not(int({bit}, {kind}))"),
            ("ior", Type::Integer(kind)) => format!("int({bit}, {kind})"),
            (".and.", _) => format!("(mod({key}, {rare}) /= 0)"),
            (".or.", _) => format!("(mod({key}, {rare}) == 0)"),
            (_, ty) => ty.make(&key),
        };
        match operator.starts_with(char::is_alphabetic) {
            true => format!("{place} = {operator}({place}, {operand})"),
            false => format!("{place} = {place} {operator} {operand}"),
        }
    }
}
