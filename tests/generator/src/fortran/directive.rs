//! A compound directive, written as one or as several, and the place of each clause in it.

use super::Generator;
use super::layout::list_clause;
use super::scope::Scope;
use crate::code::Code;

/// The outermost is first.
pub struct Directives(Vec<Directive>);

struct Directive {
    name: String,
    clauses: Vec<String>,
    /// Statements between this directive and the next.
    prelude: Code,
}

pub fn has(compound: &str, leaf: &str) -> bool {
    compound.split(' ').any(|word| word == leaf)
}

impl Directives {
    /// Adds clauses to the directive that has `leaf`, if there is one.
    pub fn add(&mut self, leaf: &str, clauses: impl IntoIterator<Item = String>) {
        if let Some(directive) = self.0.iter_mut().find(|it| has(&it.name, leaf)) {
            directive.clauses.extend(clauses);
        }
    }

    pub fn add_innermost(&mut self, clauses: impl IntoIterator<Item = String>) {
        self.0.last_mut().expect("there is a directive").clauses.extend(clauses);
    }

    pub fn innermost(&self) -> &str {
        &self.0.last().expect("there is a directive").name
    }

    /// Whether `leaf` is apart from the innermost directive.
    pub fn is_outer(&self, leaf: &str) -> bool {
        self.0.iter().rev().skip(1).any(|it| has(&it.name, leaf))
    }

    /// Statements that all who meet the innermost directive run first, on private variables.
    pub fn set_prelude(&mut self, code: Code, written: &[String]) {
        let outer = self.0.iter_mut().nth_back(1).expect("the directive is split");
        outer.clauses.extend(list_clause("private", written));
        outer.prelude = code;
    }

    /// The innermost directive applies to a loop, which needs an end only to say `nowait`.
    pub fn around_loop(mut self, nest: Code, nowait: bool) -> Code {
        let Directive { name, clauses, .. } = self.0.pop().expect("there is a directive");
        let mut code = Code::default();
        code.omp(format!("{name} {}", clauses.join(" ")));
        code.append(nest);
        if nowait {
            code.omp(format!("end {name} nowait"));
        }
        self.around(code)
    }

    pub fn around(self, body: Code) -> Code {
        self.0.into_iter().rev().fold(body, |body, mut it| {
            it.prelude.append(body);
            it.prelude.within_omp(&it.name, &it.clauses)
        })
    }
}

impl Generator {
    /// With the clauses that say how many teams and threads there are. `copies` puts `target`
    /// apart, since flang has no `firstprivate` for it.
    pub(super) fn directives(&self, scope: &Scope, compound: &str, copies: bool) -> Directives {
        let (mut parts, mut name) = (Vec::new(), String::new());
        let mut leaves = compound.split(' ').peekable();
        while let Some(leaf) = leaves.next() {
            name = format!("{name} {leaf}").trim_start().into();
            let ends = match leaf {
                "target" => copies || self.dice.chance(20),
                "teams" => self.dice.chance(25),
                // flang parses `parallel loop` only after `target`.
                "parallel" if name == leaf && has(compound, "loop") => true,
                "parallel" => !has(compound, "distribute") && self.dice.chance(20),
                _ => false,
            };
            if ends || leaves.peek().is_none() {
                let name = std::mem::take(&mut name);
                parts.push(Directive { name, clauses: Vec::new(), prelude: Code::default() });
            }
        }
        let mut directives = Directives(parts);
        let condition = |leaf, percent| {
            self.dice.chance(percent).then(|| format!("if({leaf}: {})", self.condition(scope)))
        };
        directives.add("target", self.dice.chance(6).then(|| "if(target: one > 0)".into()));
        directives.add("teams", self.dice.teams_clauses());
        directives.add("distribute", self.dice.dist_schedule());
        directives.add("parallel", self.dice.num_threads());
        directives.add("parallel", condition("parallel", 12));
        directives
    }
}
