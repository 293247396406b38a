//! `declare target` procedures. Each is written for one call, and has a scope of its own.

use super::Generator;
use super::scope::{Piece, Scope};
use super::types::{INTEGER, NUMBERS};
use super::unit::Unit;
use super::variable::{Storage, Variable};
use crate::code::Code;

impl Generator {
    /// Calls a pure function that has an automatic array.
    pub(super) fn function_call(&self, scope: &Scope) -> Piece {
        let mut inner = Scope { pure: true, in_function: true, ..callee() };
        let name = self.names.fresh("compute");
        let mut body = self.statements(&mut inner, 1);
        let buffer = inner.unit.declare(Variable {
            name: self.names.fresh("buffer"),
            ty: self.dice.pick(NUMBERS),
            shape: self.shape(self.dice.roll(1..=2), 5),
            storage: Storage::Automatic,
        });
        inner.unit.declare(Variable::scalar("digest", INTEGER));
        body.run(self.fill(&inner, &buffer));
        body.code.line("digest = 0");
        body.run(self.fold(&inner, &buffer, "digest"));
        let head = format!("pure function {name}(one, key) result(digest)");
        self.define(&inner, head, body.code, "end function");

        let result = self.scalar(scope, "tmp", INTEGER);
        Piece {
            code: format!("{} = {name}(one, {})", result.name, self.key(scope)).into(),
            written: vec![result.name.clone()],
            results: vec![result],
            ..Piece::default()
        }
    }

    /// Calls a subroutine that holds a loop under `compound`. What it shares becomes arguments.
    pub(super) fn orphaned_loop(&self, scope: &Scope, compound: &str) -> Piece {
        let (inner, name) = (callee(), self.names.fresh("share"));
        let mut piece = self.shared_loop(&inner, compound, 100);
        for variable in inner.unit.variables.borrow_mut().iter_mut() {
            if piece.written.contains(&variable.name) {
                scope.unit.declare(variable.clone());
                if variable.storage == Storage::Allocatable {
                    variable.storage = Storage::AssumedShape;
                }
            }
        }
        let shared = piece.written.join(", ");
        let call = format!("call {name}(one, {}, {shared})", self.expression(scope));
        let body = std::mem::replace(&mut piece.code, call.into());
        self.define(
            &inner,
            format!("subroutine {name}(one, key, {shared})"),
            body,
            "end subroutine",
        );
        piece
    }

    fn define(&self, scope: &Scope, head: String, body: Code, tail: &str) {
        let mut code = Code::of(["!$omp declare target", "integer, intent(in) :: one, key"]);
        code.append(scope.unit.around(body));
        self.add_procedure(code.within(head, tail));
    }

    pub(super) fn add_procedure(&self, code: Code) {
        let mut procedures = self.procedures.borrow_mut();
        procedures.line("");
        procedures.append(code);
    }
}

fn callee() -> Scope {
    Scope::new(Unit::default(), &["one", "key"])
}
