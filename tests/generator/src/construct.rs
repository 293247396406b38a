//! A directive's clauses and block, with the variables that it needs outside.

use crate::code::Code;
use crate::generator::Generator;
use crate::scope::Variable;

#[derive(Default)]
pub struct Construct {
    /// Definitions. They read no variable but `one`, so they can move out of an enclosing region.
    pub setup: Code,
    pub clauses: Vec<String>,
    pub body: Code,
    /// What follows the construct, in the block of `setup`.
    pub teardown: Code,
    /// The variables of `setup` that have their sequential values once the construct has ended.
    pub results: Vec<Variable>,
}

impl Construct {
    /// Adds a result, whose elements start with a value of its type.
    pub fn add_result(&mut self, result: &Variable, initial: &str) {
        self.setup.append(result.define(initial));
        self.results.push(result.clone());
    }

    /// Puts `inner` at the end of this one's body, and its definitions outside. Returns its results.
    pub fn enclose(&mut self, directive: &str, inner: Self) -> Vec<Variable> {
        let Self { setup, clauses, body, teardown, results } = inner;
        self.setup.append(setup);
        self.body.append(Self { clauses, body, ..Self::default() }.write(directive));
        self.teardown.append(teardown);
        self.results.extend(results.iter().cloned());
        results
    }

    /// Makes the body one statement.
    pub fn braced(mut self) -> Self {
        let statements = std::mem::take(&mut self.body);
        self.body.block("", statements);
        self
    }

    pub fn write(self, directive: &str) -> Code {
        let mut code = self.setup;
        code.directive(format!("{directive} {}", self.clauses.join(" ")).trim_end());
        code.append(self.body);
        code.append(self.teardown);
        code
    }
}

impl Generator {
    /// Adds a result of any type to `construct`.
    pub fn result(&self, construct: &mut Construct, stem: &str, length: Option<u32>) -> Variable {
        let result = Variable { name: self.name(stem), ty: self.any_type(), length };
        construct.add_result(&result, &result.ty.make(&self.constant()));
        result
    }
}
