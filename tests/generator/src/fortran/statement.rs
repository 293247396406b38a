//! Statements that one thread runs on its own. Each defines a temporary, which joins the scope.

use super::Generator;
use super::scope::{Piece, Scope};
use super::types::{ALL, INTEGER, NUMBERS, Type};
use crate::code::Code;
use crate::dice::only_if;

#[derive(Clone, Copy)]
enum Statement {
    Temporary,
    Branch,
    Arrays,
    Call,
    Loop,
}

impl Generator {
    /// Up to `most` statements, and a key that depends on each.
    pub(super) fn statements(&self, scope: &mut Scope, most: u32) -> Piece {
        let mut piece = Piece::default();
        for _ in 0..self.dice.roll(0..=most) {
            let statement = self.statement(scope);
            let results = piece.run(statement);
            let terms = results.iter().map(|result| self.term(scope, result));
            let value = self.mix(terms.chain([self.key(scope)]));
            scope.readable.extend(results);
            piece.run(self.define_key(scope, &value));
        }
        piece
    }

    /// A new integer that holds `value`, which is an expression.
    pub(super) fn define_key(&self, scope: &mut Scope, value: &str) -> Piece {
        let key = self.scalar(scope, "k", INTEGER);
        let code = format!("{} = {value}", key.name).into();
        scope.readable.push(key.clone());
        Piece { code, written: vec![key.name], ..Piece::default() }
    }

    pub(super) fn any_type(&self, scope: &Scope) -> Type {
        let fits = |ty: &Type| *ty != Type::Text || !scope.unit.has_do_concurrent;
        *self.dice.pick_where(if self.rich { ALL } else { NUMBERS }, fits).expect("numbers fit")
    }

    fn statement(&self, scope: &Scope) -> Piece {
        let statement = self.dice.weighted(&[
            (5, Statement::Temporary),
            (2, Statement::Branch),
            (only_if(self.rich && !scope.in_simd, 4), Statement::Arrays),
            (only_if(!scope.in_function, 2), Statement::Call),
            (only_if(!scope.in_simd && !scope.pure, 2), Statement::Loop),
        ]);
        match statement {
            Statement::Temporary => self.temporary(scope, false),
            Statement::Branch => self.temporary(scope, true),
            Statement::Arrays => self.array_statements(scope),
            Statement::Call => self.function_call(scope),
            Statement::Loop => {
                let alone = Scope { reductions: Vec::new(), owner: Vec::new(), ..scope.clone() };
                self.shared_loop(&alone, "simd", 7)
            }
        }
    }

    fn temporary(&self, scope: &Scope, branch: bool) -> Piece {
        let variable = self.variable(scope, "tmp", self.any_type(scope), 50);
        let mut piece = self.fill(scope, &variable);
        if branch {
            let value = variable.ty.make(&self.expression(scope));
            let change = Code::from(format!("{} = {value}", self.element(scope, &variable)));
            piece
                .code
                .append(change.within(format!("if ({}) then", self.condition(scope)), "end if"));
        }
        piece.written.push(variable.name.clone());
        piece.results.push(variable);
        piece
    }
}
