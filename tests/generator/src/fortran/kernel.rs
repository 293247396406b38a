//! Kernels, each a subroutine that makes its own inputs and prints its results.
//!
//! A wrong line of output therefore names the kernel at fault, and any call can be deleted.

use super::Generator;
use super::directive::Directives;
use super::nest::chain;
use super::scope::{Piece, Scope};
use super::types::{INTEGER, Type};
use super::unit::Unit;
use super::variable::{Storage, Variable, names};
use super::worksharing::OpenLoop;
use crate::code::Code;

#[derive(Clone, Copy)]
enum Body {
    Loop(&'static str),
    Region,
    Sequential,
    Concurrent,
    Data,
}

const BODIES: [(u32, Body); 12] = [
    (9, Body::Loop("target teams distribute parallel do")),
    (10, Body::Loop("target teams distribute")),
    (2, Body::Loop("target teams distribute parallel do simd")),
    (1, Body::Loop("target teams distribute simd")),
    (4, Body::Loop("target teams loop")),
    (4, Body::Loop("target parallel do")),
    (1, Body::Loop("target parallel do simd")),
    (1, Body::Loop("target parallel loop")),
    (1, Body::Loop("target simd")),
    (6, Body::Region),
    (5, Body::Sequential),
    (6, Body::Data),
];

impl Generator {
    /// Defines a kernel. Returns the arrays that the main program must pass it, and the call.
    pub(super) fn kernel(&self, number: u32) -> (Vec<Variable>, String) {
        let body = match self.concurrent {
            true => self.dice.weighted(&[(5, Body::Concurrent), (1, Body::Data)]),
            false => self.dice.weighted(&BODIES),
        };
        let has_do_concurrent = matches!(body, Body::Concurrent);
        let unit = Unit { is_kernel: true, has_do_concurrent, ..Unit::default() };
        let scope = Scope { on_host: true, ..Scope::new(unit, &["one"]) };
        let body = match body {
            Body::Data => self.data_kernel(number, &scope),
            body => self.computation(number, scope.clone(), body),
        };
        let mut code = Code::of(["integer, intent(in) :: one", "integer :: checksum"]);
        code.append(scope.unit.around(body));

        let variables = scope.unit.variables.borrow();
        let dummies = variables.iter().filter(|it| it.storage == Storage::AssumedShape);
        let actuals = Vec::from_iter(dummies.map(|it| it.stored(Storage::Fixed)));
        let arguments = [vec!["one".into()], names(&actuals)].concat().join(", ");
        let signature = format!("kernel{number}({arguments})");
        self.add_procedure(code.within(format!("subroutine {signature}"), "end subroutine"));
        (actuals, format!("call {signature}"))
    }

    fn computation(&self, number: u32, mut scope: Scope, body: Body) -> Code {
        let mut all = Piece::default();
        let mut maps = Vec::new();
        for _ in 0..self.dice.roll(1..=2) {
            let input = self.input(&scope);
            all.run(self.fill(&scope, &input));
            // The other inputs are mapped implicitly.
            maps.extend(self.dice.chance(50).then(|| format!("map(to: {})", input.name)));
            scope.readable.push(input);
        }
        let mut map = |piece: &mut Piece, directives: &mut Directives| {
            piece.merge(scope.unit.outputs.take());
            maps.push(format!("map(tofrom: {})", names(&piece.results).join(", ")));
            directives.add("target", maps.clone());
        };
        let piece = match body {
            Body::Loop(compound) => {
                let OpenLoop { mut piece, mut directives } = self.open_loop(&scope, compound, 400);
                map(&mut piece, &mut directives);
                OpenLoop { piece, directives }.close(false)
            }
            Body::Concurrent => self.concurrent_loop(&scope),
            _ => {
                let (mut piece, mut directives) = match body {
                    Body::Region => self.region(&scope, "target parallel"),
                    _ => (self.one_team(&scope), self.directives(&scope, "target", false)),
                };
                map(&mut piece, &mut directives);
                piece.code = directives.around(piece.code);
                piece
            }
        };
        for result in all.run(piece) {
            all.code.append(self.print(number, &scope, &result, &result.name));
        }
        all.code
    }

    fn input(&self, scope: &Scope) -> Variable {
        if self.dice.chance(85) {
            return self.variable(scope, "source", self.any_type(scope), 70);
        }
        let (name, shape) = (self.names.fresh("source"), self.shape(self.rank(), 5));
        scope.unit.declare(Variable {
            name,
            ty: self.any_type(scope),
            shape,
            storage: Storage::Pointer,
        })
    }

    /// The block of a bare `target`. Its result shows a statement that more than one thread runs.
    fn one_team(&self, scope: &Scope) -> Piece {
        let mut inner = Scope { on_host: false, ..scope.clone() };
        let (mut piece, digest) = (Piece::default(), self.scalar(scope, "digest", INTEGER));
        piece.add_result(&digest, "1");
        piece.code.line(chain(&digest.name, &self.constant()));
        piece.run(self.sequential_part(&mut inner));
        let newest = inner.readable.last().expect("the sequential part ends with a key");
        piece.code.line(chain(&digest.name, &newest.name));
        piece
    }

    /// Prints a number's value, or the checksum of anything else.
    pub(super) fn print(&self, kernel: u32, scope: &Scope, result: &Variable, label: &str) -> Code {
        let print = |value: &str| format!("print '(a, i0)', 'kernel {kernel}: {label} ', {value}");
        if result.shape.is_empty() && matches!(result.ty, Type::Integer(_) | Type::Real(_)) {
            return print(&format!("int({}, 8)", result.name)).into();
        }
        let fold = self.fold(scope, result, "checksum");
        fold.code.within("checksum = 0", print("checksum"))
    }
}
