//! Clauses that decide who runs what, and so must not change a result.

use crate::dice::Dice;
use crate::generator::Generator;
use crate::scope::{Level, Scope};

/// These are spelled alike in every language.
impl Dice {
    pub fn schedule(&self, ordered: bool) -> Option<String> {
        let kind = self.pick(&["static", "static", "dynamic", "guided", "runtime", "auto"]);
        let chunk = if matches!(kind, "runtime" | "auto") { String::new() } else { self.chunk() };
        let modifier = match self.roll(0..=9) {
            0 => "monotonic: ",
            1 if !ordered && matches!(kind, "dynamic" | "guided") => "nonmonotonic: ",
            _ => "",
        };
        self.chance(65).then(|| format!("schedule({modifier}{kind}{chunk})"))
    }

    pub fn dist_schedule(&self) -> Option<String> {
        self.chance(35).then(|| format!("dist_schedule(static{})", self.chunk()))
    }

    pub fn teams_clauses(&self) -> Vec<String> {
        let teams = self.sized_clause(60, "num_teams", &[1, 2, 3, 5]);
        let limit = self.sized_clause(45, "thread_limit", &[1, 5, 32, 64, 65, 96, 128, 200]);
        teams.into_iter().chain(limit).collect()
    }

    pub fn num_threads(&self) -> Option<String> {
        self.sized_clause(45, "num_threads", &[1, 2, 3, 7, 32, 33, 64, 65, 100])
    }

    /// An `int` operand with this value, which the compiler may not know.
    pub fn size(&self, value: u32) -> String {
        if self.chance(65) { format!("({value} * one)") } else { value.to_string() }
    }

    fn sized_clause(&self, percent: u32, name: &str, sizes: &[u32]) -> Option<String> {
        self.chance(percent).then(|| format!("{name}({})", self.size(self.pick(sizes))))
    }

    fn chunk(&self) -> String {
        let size = self.size(self.pick(&[1, 2, 3, 8, 50, 64]));
        if self.chance(55) { format!(", {size}") } else { String::new() }
    }
}

impl Generator {
    /// Those of a `parallel` that `scope` meets.
    pub fn parallel_clauses(&self, scope: &Scope) -> Vec<String> {
        let threads = self.dice.num_threads();
        let condition = self.dice.chance(12).then(|| match scope.level {
            Level::Host => format!("if(parallel: one > {})", self.dice.roll(0..=1)),
            _ => format!("if(parallel: {})", self.condition(scope)),
        });
        threads.into_iter().chain(condition).collect()
    }
}
