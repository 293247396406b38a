//! Code that one thread runs from top to bottom.
//!
//! It keeps a digest: an `unsigned` variable into which each other variable is folded at the end of
//! its block. So whatever is computed wrongly can reach the output.

use crate::code::Code;
use crate::dice::only_if;
use crate::function::Kind;
use crate::generator::Generator;
use crate::scope::{Level, Scope, Variable};
use crate::types::Type;

/// `alloca` keeps its memory until the function returns, so more could fill a device's stack.
const MOST_ALLOCAS: u32 = 130;
/// Code that runs more often than this gets no loops.
const MOST_LOOPS: u32 = 400;
/// Code that runs more often than this gets no regions or tasks.
const MOST_FORKS: u32 = 70;

type Writer = fn(&Generator, &mut Scope, &str) -> Code;

impl Generator {
    /// Defines a digest and works on it, with at least `forks` parallel regions. Returns the code
    /// and the digest's name.
    pub fn computation(&self, scope: &mut Scope, forks: u32) -> (Code, String) {
        let digest = Variable::single(self.name("h"), Type::UNSIGNED);
        let mut value = self.expression(scope);
        if let Some(latest) = scope.readable.last() {
            value = format!("{} * 2654435761u + {value}", self.read(scope, latest));
        }
        let mut code = digest.define(&value);
        scope.own(digest.clone());
        let count = if self.features.terse { 0 } else { self.dice.roll(0..=2) };
        code.append(self.statements(scope, &digest.name, count, forks));
        (code, digest.name)
    }

    /// A computation that stores its digest in `result`.
    pub fn computation_of(&self, result: &Variable, mut scope: Scope, forks: u32) -> Code {
        let (mut code, digest) = self.computation(&mut scope, forks);
        code.line(format!("{} = {};", result.place(&digest), result.ty.make(&digest)));
        code
    }

    fn statements(&self, scope: &mut Scope, digest: &str, count: u32, forks: u32) -> Code {
        let (mut code, inherited) = (Code::default(), scope.writable.len());
        for _ in 0..forks {
            code.append(self.definition(scope, digest));
            if !self.features.terse && self.dice.chance(60) {
                code.append(self.statement(scope, digest));
            }
            code.append(self.fork(scope, digest));
        }
        for _ in 0..count {
            code.append(self.statement(scope, digest));
        }
        scope.writable[inherited..].iter().for_each(|local| code.line(local.fold_into(digest)));
        code
    }

    fn inner_block(&self, mut scope: Scope, digest: &str) -> Code {
        self.statements(&mut scope, digest, self.dice.roll(1..=2), 0)
    }

    fn statement(&self, scope: &mut Scope, digest: &str) -> Code {
        let nests = scope.depth > 0;
        let directs = nests && scope.level != Level::Plain && scope.repeats <= MOST_FORKS;
        let forks = directs && (scope.level == Level::Team || self.features.nesting);
        let writer = self.dice.weighted::<Writer>(&[
            (5, Self::definition),
            (4, Self::assignment),
            (5, Self::store_by_call),
            (only_if(nests, 3), Self::branch),
            (only_if(nests, 1), Self::switch),
            (only_if(nests && scope.repeats <= MOST_LOOPS, 3), Self::sequential_loop),
            (only_if(self.features.dynamic_stack, 6), Self::stack_buffer),
            (only_if(directs && self.features.tasks, 8), Self::tasks),
            (only_if(forks, if scope.level == Level::Team { 1 } else { 8 }), Self::fork),
        ]);
        writer(self, scope, digest)
    }

    fn definition(&self, scope: &mut Scope, _digest: &str) -> Code {
        let length = self.dice.chance(25).then(|| self.dice.roll(2..=6));
        let variable = Variable { name: self.name("v"), ty: self.any_type(), length };
        let value = match length {
            Some(_) => format!("({} + j * 7)", self.leaf(scope)),
            None => self.expression(scope),
        };
        let code = variable.define(&variable.ty.make(&value));
        scope.own(variable);
        code
    }

    fn assignment(&self, scope: &mut Scope, _digest: &str) -> Code {
        let variable = self.dice.pick(&scope.writable);
        let (place, ty) = (variable.place(&self.leaf(scope)), variable.ty);
        let value = self.expression(scope);
        Code::from(match ty {
            Type::Record(..) => format!("{};", ty.add(&place, &ty.make(&value))),
            _ => format!("{place} = {};", ty.make(&format!("({} * 3 + {value})", ty.hash(&place)))),
        })
    }

    fn store_by_call(&self, scope: &mut Scope, digest: &str) -> Code {
        let stores = self.dice.pick_where(&self.functions, |it| matches!(it.kind, Kind::Store(_)));
        let Some((name, Kind::Store(ty))) = stores.map(|it| (&it.name, it.kind)) else {
            return self.assignment(scope, digest);
        };
        let mut code = Code::default();
        let existing = self.dice.pick_where(&scope.writable, |it| it.ty == ty).cloned();
        let variable = existing.unwrap_or_else(|| {
            let variable = Variable::single(self.name("v"), ty);
            code = variable.define(&ty.make(digest));
            scope.own(variable.clone());
            variable
        });
        code.line(format!("{name}(one, &{}, {});", variable.place(digest), self.leaf(scope)));
        code
    }

    fn branch(&self, scope: &mut Scope, digest: &str) -> Code {
        let mut code = Code::default();
        code.block(
            format!("if ({})", self.condition(scope)),
            self.inner_block(scope.block(1), digest),
        );
        if self.dice.chance(40) {
            code.block("else", self.inner_block(scope.block(1), digest));
        }
        code
    }

    fn switch(&self, scope: &mut Scope, digest: &str) -> Code {
        let (mut code, mut cases) = (Code::default(), Code::default());
        for label in ["case 0:", "case 2:", "default:"] {
            cases.line(label);
            cases.append(self.assignment(scope, digest));
            if self.dice.chance(75) {
                cases.line("break;");
            }
        }
        code.block(format!("switch ({} % 4)", self.leaf(scope)), cases);
        code
    }

    fn sequential_loop(&self, scope: &mut Scope, digest: &str) -> Code {
        let most = self.dice.roll(2..=4);
        let (counter, count) = (self.name("i"), self.name("n"));
        let mut inner = scope.block(most);
        inner.readable.push(Variable::single(&counter, Type::UNSIGNED));
        let mut body = Code::default();
        if self.dice.chance(30) {
            let jump = self.dice.pick(&["break", "continue"]);
            body.line(format!("if ({}) {jump};", self.condition(&inner)));
        }
        body.append(self.inner_block(inner, digest));
        let start = format!("unsigned {counter} = 0, {count} = {} % {most} + 1", self.leaf(scope));
        let mut code = Code::default();
        code.block(format!("for ({start}; {counter} < {count}; {counter}++)"), body);
        code
    }

    /// Fills a variable-length array or an `alloca`, and reads it after other statements.
    fn stack_buffer(&self, scope: &mut Scope, digest: &str) -> Code {
        let (name, count, ty) = (self.name("buffer"), self.name("n"), self.scalar_type());
        let alloca = scope.repeats <= MOST_ALLOCAS && self.dice.chance(40);
        let most = if alloca { 2 } else { 9 };
        let mut body =
            Code::from(format!("unsigned {count} = {} % {most} + one;", self.leaf(scope)));
        body.line(match alloca {
            true => format!("{ty} *{name} = ({ty} *)__builtin_alloca({count} * sizeof({ty}));"),
            false => format!("{ty} {name}[{count}];"),
        });
        let value = ty.make(&format!("({digest} + j * 5)"));
        body.line(format!("for (unsigned j = 0; j < {count}; j++) {name}[j] = {value};"));
        if scope.depth > 0 {
            body.append(self.inner_block(scope.block(1), digest));
        }
        body.line(format!("{digest} += {};", ty.hash(&format!("{name}[{digest} % {count}]"))));
        let mut code = Code::default();
        code.block("", body);
        code
    }
}
