//! Loops whose iterations are shared among threads or teams.
//!
//! An iteration computes a digest from what is readable. It hands that on only through its own
//! element of an array, an accumulator, a `lastprivate` variable or an `ordered` region.

use crate::code::Code;
use crate::construct::Construct;
use crate::generator::Generator;
use crate::nest::Nest;
use crate::scope::{Level, Scope, Variable};
use crate::types::Type;

/// The most iterations of an innermost loop in one launch, which keeps a simulation short.
const BUDGET: u32 = 600;

/// The parts of a loop's directive that decide which clauses and statements it may have.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Sharing {
    /// `for`, inside a region.
    For,
    ParallelFor,
    ParallelForSimd,
    /// `distribute`, whose body is a sequential part.
    Distribute,
    DistributeParallelFor,
    DistributeParallelForSimd,
    Loop,
}

use Sharing::*;

impl Sharing {
    fn body_level(self) -> Level {
        match self {
            Distribute => Level::Team,
            For | ParallelFor | DistributeParallelFor => Level::Thread,
            ParallelForSimd | DistributeParallelForSimd | Loop => Level::Plain,
        }
    }

    fn distributes(self) -> bool {
        matches!(self, Distribute | DistributeParallelFor | DistributeParallelForSimd)
    }

    fn has_for(self) -> bool {
        !matches!(self, Distribute | Loop)
    }
}

/// The most iterations for a loop that `scope` meets.
pub fn iteration_limit(scope: &Scope) -> u32 {
    // A team's arrays have an element for each iteration, and should mostly fit its LDS.
    (BUDGET / scope.repeats).clamp(1, if scope.level == Level::Host { 300 } else { 129 })
}

impl Generator {
    /// A loop that `scope` meets. `owner` is where its setup will be.
    pub fn shared_loop(&self, scope: &Scope, owner: &Scope, sharing: Sharing) -> Construct {
        let limit = if sharing == Distribute { 7 } else { iteration_limit(scope) };
        let mut nest = self.nest(scope, limit);
        let mut construct = Construct::default();
        let ordered = matches!(sharing, For | ParallelFor) && self.dice.chance(12);
        construct.clauses = self.loop_clauses(scope, sharing, ordered);
        construct.clauses.extend(nest.collapse());

        let mut inner = scope.concurrent(sharing.body_level(), nest.most());
        if self.dice.chance(20) {
            inner.readable.push(self.firstprivate(&mut construct));
        }
        if matches!(sharing, ParallelFor) {
            let inherited = scope.accumulators.iter().filter(|_| self.dice.chance(50));
            inner.accumulators.extend(inherited.cloned());
        }
        let accumulators = match (self.features.terse, sharing) {
            (true, Distribute) => 0,
            (true, DistributeParallelFor) => 2,
            _ => self.dice.weighted(&[(2, 0), (5, 1), (2, 2)]),
        };
        for _ in 0..accumulators {
            inner.accumulators.push(self.accumulator(&mut construct, owner, inner.level));
        }
        construct.clauses.extend(inner.accumulators.iter().filter_map(|it| it.clause()));

        let (mut body, index) = self.start_iteration(&nest, &mut inner);
        if self.dice.chance(15) {
            body.append(self.private(&mut construct, &mut inner));
        }
        let forks =
            if sharing == Distribute { self.dice.weighted(&[(1, 0), (8, 1), (2, 2)]) } else { 0 };
        let (computation, digest) = self.computation(&mut inner, forks);
        body.append(computation);
        for accumulator in &inner.accumulators {
            body.append(self.contribute(accumulator, self.dice.pick(&[&digest, &digest, &index])));
        }
        if ordered {
            body.append(self.ordered(&mut construct, &digest));
        }
        // After no iterations, the values would be unspecified.
        if !nest.may_be_empty() {
            body.append(self.lastprivate(&mut construct, &mut nest, sharing, &digest));
        }
        if construct.results.is_empty() || self.dice.chance(55) {
            let out = self.result(&mut construct, "out", Some(nest.most()));
            body.line(format!("{}[{index}] = {};", out.name, out.ty.make(&digest)));
        }
        construct.body = nest.around(body);
        construct
    }

    /// A variable that is copied into `construct`.
    pub fn firstprivate(&self, construct: &mut Construct) -> Variable {
        let length = self.dice.chance(25).then(|| self.dice.roll(2..=5));
        let copied = Variable { name: self.name("copied"), ty: self.any_type(), length };
        let value = format!("({} * {})", self.constant(), length.map_or("one", |_| "(j + one)"));
        construct.setup.append(copied.define(&copied.ty.make(&value)));
        construct.clauses.push(format!("firstprivate({})", copied.name));
        copied
    }

    fn loop_clauses(&self, scope: &Scope, sharing: Sharing, ordered: bool) -> Vec<String> {
        let mut clauses = Vec::from_iter(ordered.then(|| "ordered".into()));
        if sharing.distributes() || sharing == Loop {
            clauses.extend(self.dice.teams_clauses());
        }
        clauses.extend(self.dice.dist_schedule().filter(|_| sharing.distributes()));
        if sharing.has_for() && sharing != For {
            clauses.extend(self.parallel_clauses(scope));
        }
        clauses.extend(self.dice.schedule(ordered).filter(|_| sharing.has_for()));
        clauses
    }

    /// Each iteration sets the variable before it reads it, and nothing reads it afterwards.
    fn private(&self, construct: &mut Construct, inner: &mut Scope) -> Code {
        let (name, ty) = (self.name("scratch"), self.any_type());
        construct.setup.line(format!("{ty} {name};"));
        construct.clauses.push(format!("private({name})"));
        let code = format!("{name} = {};", ty.make(&self.expression(inner))).into();
        inner.own(Variable::single(name, ty));
        code
    }

    fn ordered(&self, construct: &mut Construct, digest: &str) -> Code {
        let chain = Variable::single(self.name("chain"), Type::UNSIGNED);
        construct.add_result(&chain, "1");
        let mut code = Code::default();
        code.directive("ordered");
        code.line(Variable::single(digest, Type::UNSIGNED).fold_into(&chain.name));
        code
    }

    fn lastprivate(
        &self,
        construct: &mut Construct,
        nest: &mut Nest,
        sharing: Sharing,
        digest: &str,
    ) -> Code {
        let mut code = Code::default();
        // `loop` allows the clause for its counters only.
        if sharing != Loop && self.dice.chance(18) {
            let last = self.result(construct, "last", None);
            construct.clauses.push(format!("lastprivate({})", last.name));
            code.line(format!("{} = {};", last.name, last.ty.make(digest)));
        }
        if self.dice.chance(10) {
            for counter in nest.take_counters() {
                construct.add_result(&counter, "0");
                construct.clauses.push(format!("lastprivate({})", counter.name));
            }
        }
        code
    }
}
