//! The body of a `parallel` region: a row of phases, which the whole team meets.
//!
//! Each result is written in one phase. Later phases may read all of it, once a barrier has passed.

use crate::construct::Construct;
use crate::function::{FILLED_LENGTH, Kind};
use crate::generator::Generator;
use crate::scope::{Level, Scope, Variable};
use crate::types::Type;
use crate::worksharing::Sharing;

impl Generator {
    /// A region that `owner` meets.
    pub fn region(&self, owner: &Scope) -> Construct {
        let mut region = Construct { clauses: self.parallel_clauses(owner), ..Default::default() };
        let mut scope = owner.concurrent(Level::Thread, 1);
        if self.dice.chance(25) {
            scope.readable.push(self.firstprivate(&mut region));
        }
        if self.dice.chance(25) {
            // Every thread computes the same value for itself.
            let (code, digest) = self.computation(&mut scope.concurrent(Level::Plain, 4), 0);
            region.body.append(code);
            scope.readable.push(Variable::single(digest, Type::UNSIGNED));
        }
        let phases = self.dice.roll(if owner.level == Level::Host { 2..=4 } else { 1..=2 });
        let mut unfinished = Vec::new();
        for _ in 0..phases {
            let (results, mut waited) = self.phase(&mut region, &scope, owner);
            unfinished.extend(results);
            if !waited && self.dice.chance(65) {
                region.body.directive("barrier");
                waited = true;
            }
            if waited {
                scope.readable.append(&mut unfinished);
            }
        }
        region.braced()
    }

    /// Adds a phase. Returns its results, and whether it ends with a barrier.
    fn phase(&self, region: &mut Construct, scope: &Scope, owner: &Scope) -> (Vec<Variable>, bool) {
        let orphan = self.dice.pick_where(&self.functions, |it| it.kind == Kind::Worksharing);
        if let Some(function) = orphan.filter(|_| self.dice.chance(35)) {
            let length = Some(FILLED_LENGTH);
            let filled = Variable { name: self.name("filled"), ty: Type::UNSIGNED, length };
            region.add_result(&filled, "j");
            let argument = self.leaf(scope);
            region.body.line(format!("{}(one, {}, {argument});", function.name, filled.name));
            return (vec![filled], true);
        }
        let directive =
            self.dice.weighted(&[(6, "for"), (2, "single"), (1, "masked"), (1, "sections")]);
        let mut phase = match directive {
            "for" => self.shared_loop(scope, owner, Sharing::For),
            "sections" => self.sections(scope),
            _ => self.lone_block(scope),
        };
        let nowait = directive != "masked" && self.dice.chance(30);
        phase.clauses.extend(nowait.then(|| "nowait".into()));
        (region.enclose(directive, phase), directive != "masked" && !nowait)
    }

    fn sections(&self, scope: &Scope) -> Construct {
        let mut sections = Construct::default();
        for _ in 0..self.dice.roll(1..=3) {
            sections.enclose("section", self.lone_block(scope));
        }
        sections.braced()
    }

    /// A block that one thread runs.
    fn lone_block(&self, scope: &Scope) -> Construct {
        let mut block = Construct::default();
        let result = self.result(&mut block, "lone", None);
        let body = self.computation_of(&result, scope.concurrent(Level::Thread, 1), 0);
        Construct { body, ..block }.braced()
    }
}
