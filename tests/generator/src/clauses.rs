//! Clauses that decide who runs what, and so must not change a result.

use crate::generator::Generator;
use crate::scope::{Level, Scope};

impl Generator {
    pub fn schedule(&self, ordered: bool) -> Option<String> {
        let kind = self.dice.pick(&["static", "static", "dynamic", "guided", "runtime", "auto"]);
        let chunk = if matches!(kind, "runtime" | "auto") { String::new() } else { self.chunk() };
        let modifier = match self.dice.roll(0..=9) {
            0 => "monotonic: ",
            1 if !ordered && matches!(kind, "dynamic" | "guided") => "nonmonotonic: ",
            _ => "",
        };
        self.dice.chance(65).then(|| format!("schedule({modifier}{kind}{chunk})"))
    }

    pub fn dist_schedule(&self) -> Option<String> {
        self.dice.chance(35).then(|| format!("dist_schedule(static{})", self.chunk()))
    }

    pub fn teams_clauses(&self) -> Vec<String> {
        let teams = self.sized_clause(60, "num_teams", &[1, 2, 3, 5]);
        let limit = self.sized_clause(45, "thread_limit", &[1, 5, 32, 64, 65, 96, 128, 200]);
        teams.into_iter().chain(limit).collect()
    }

    /// Those of a `parallel` that `scope` meets.
    pub fn parallel_clauses(&self, scope: &Scope) -> Vec<String> {
        let threads = self.sized_clause(45, "num_threads", &[1, 2, 3, 7, 32, 33, 64, 65, 100]);
        let condition = self.dice.chance(12).then(|| match scope.level {
            Level::Host => format!("if(parallel: one > {})", self.dice.roll(0..=1)),
            _ => format!("if(parallel: {})", self.condition(scope)),
        });
        threads.into_iter().chain(condition).collect()
    }

    fn sized_clause(&self, percent: u32, name: &str, sizes: &[u32]) -> Option<String> {
        self.dice.chance(percent).then(|| format!("{name}({})", self.size(self.dice.pick(sizes))))
    }

    fn chunk(&self) -> String {
        let size = self.size(self.dice.pick(&[1, 2, 3, 8, 50, 64]));
        if self.dice.chance(55) { format!(", {size}") } else { String::new() }
    }
}
