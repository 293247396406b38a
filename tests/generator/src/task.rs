//! A few tasks in a `taskgroup`. Each has a result of its own, and reads another task's only if a
//! dependence orders the two.

use crate::code::Code;
use crate::construct::Construct;
use crate::fork::join;
use crate::generator::Generator;
use crate::scope::{Level, Scope};

impl Generator {
    pub fn tasks(&self, scope: &mut Scope, digest: &str) -> Code {
        let mut group = Construct::default();
        for _ in 0..self.dice.roll(1..=2) {
            let mut task = Construct::default();
            let mut inner = scope.concurrent(Level::Plain, 1);
            if let Some(earlier) = group.results.last().filter(|_| self.dice.chance(60)) {
                task.clauses.push(format!("shared({0}) depend(in : {0})", earlier.name));
                inner.readable.push(earlier.clone());
            }
            let result = self.result(&mut task, "done", None);
            task.clauses.push(format!("shared({0}) depend(out : {0})", result.name));
            if self.dice.chance(25) {
                let clause = self.dice.pick(&["if", "final"]);
                task.clauses.push(format!("{clause}({})", self.condition(scope)));
            }
            task.body = self.computation_of(&result, inner, 0);
            group.enclose("task", task.braced());
        }
        join(group.braced(), "taskgroup", scope, digest)
    }
}
