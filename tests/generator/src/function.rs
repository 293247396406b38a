//! Functions, which kernels, sequential parts and parallel loops all share.
//!
//! Each starts with the parameter `int one`. None touches memory but through its parameters.

use crate::code::Code;
use crate::construct::Construct;
use crate::generator::Generator;
use crate::scope::{Level, Scope, Variable};
use crate::types::Type;

/// The length of the array that a [`Kind::Worksharing`] function fills some of.
pub const FILLED_LENGTH: u32 = 70;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    /// `unsigned (one, unsigned a, unsigned b)`, without directives. It may recurse.
    Pure,
    /// `void (one, TYPE *p, unsigned a)`, without directives. It updates `*p`.
    Store(Type),
    /// `unsigned (one, unsigned a)`, with a parallel region.
    Forking,
    /// `void (one, unsigned *p, unsigned a)`, with an orphaned `for`. A whole team must call it.
    Worksharing,
}

pub struct Function {
    pub name: String,
    pub kind: Kind,
}

impl Generator {
    pub fn define_function(&mut self) -> Code {
        let kind = self.dice.weighted(&[
            (3, Kind::Pure),
            (4, Kind::Store(self.any_type())),
            (2, Kind::Forking),
            (1, Kind::Worksharing),
        ]);
        let name = self.name("f");
        let (result, parameters, body) = match kind {
            Kind::Pure => ("unsigned", "unsigned a, unsigned b".into(), self.pure_body(&name)),
            Kind::Store(ty) => ("void", format!("{ty} *p, unsigned a"), self.store_body(ty)),
            Kind::Forking => ("unsigned", "unsigned a".into(), self.forking_body()),
            Kind::Worksharing => {
                ("void", "unsigned *p, unsigned a".into(), self.worksharing_body())
            }
        };
        let prefix = self.dice.pick(&["", "static ", "static ", "__attribute__((noinline)) "]);
        let mut code = Code::default();
        code.block(format!("{prefix}{result} {name}(int one, {parameters})"), body);
        self.functions.push(Function { name, kind });
        code
    }

    fn pure_body(&self, name: &str) -> Code {
        let (mut code, digest) = self.computation(&mut plain_scope(&["a", "b"]), 0);
        if self.dice.chance(35) {
            // The low bits of `a` count the calls that are left.
            code.line(format!("if (a & 3) {digest} ^= {name}(one, a - 1, {digest}) >> 1;"));
        }
        code.line(format!("return {digest};"));
        code
    }

    fn store_body(&self, ty: Type) -> Code {
        let mut scope = plain_scope(&["a"]);
        scope.readable.push(Variable::single("(*p)", ty));
        self.computation_of(&Variable::single("*p", ty), scope, 0)
    }

    fn forking_body(&self) -> Code {
        let mut scope = Scope::new(Level::Team, 12, parameters(&["a"]));
        // Leaves no depth for statements that might call further forking functions.
        scope.depth = 0;
        let (mut code, digest) = self.computation(&mut scope, 1);
        code.line(format!("return {digest};"));
        code
    }

    fn worksharing_body(&self) -> Code {
        let scope = Scope::new(Level::Plain, 1, parameters(&["a"]));
        let nest = self.nest(&scope, FILLED_LENGTH);
        let mut construct = Construct::default();
        construct.clauses.extend(nest.collapse().into_iter().chain(self.dice.schedule(false)));
        let mut inner = scope.concurrent(Level::Plain, nest.most());
        let (mut body, index) = self.start_iteration(&nest, &mut inner);
        body.append(self.computation_of(
            &Variable::single(format!("p[{index}]"), Type::UNSIGNED),
            inner,
            0,
        ));
        construct.body = nest.around(body);
        construct.write("for")
    }
}

/// Callers may be in loops, so the body counts as often run.
fn plain_scope(names: &[&str]) -> Scope {
    Scope { depth: 1, ..Scope::new(Level::Plain, 100, parameters(names)) }
}

fn parameters(names: &[&str]) -> Vec<Variable> {
    names.iter().map(|name| Variable::single(*name, Type::UNSIGNED)).collect()
}
