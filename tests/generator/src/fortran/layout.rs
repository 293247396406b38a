//! Lines of Fortran. They are indented by their keywords, and continued if they are long.

use std::fmt::Display;

use crate::code::Code;

const WIDTH: usize = 100;
const OPENERS: [&str; 7] =
    ["do ", "module ", "program ", "subroutine ", "pure function ", "type ::", "contains"];

impl Code {
    pub fn of(lines: impl IntoIterator<Item: Into<String>>) -> Self {
        let mut code = Self::default();
        lines.into_iter().for_each(|line| code.line(line));
        code
    }

    pub fn omp(&mut self, text: impl Display) {
        self.line(format!("!$omp {text}").trim_end());
    }

    pub fn within(self, head: impl Into<String>, tail: impl Into<String>) -> Self {
        let mut code = Self::from(head.into());
        code.append(self);
        code.line(tail);
        code
    }

    /// This as the block of an OpenMP construct.
    pub fn within_omp(self, name: &str, clauses: &[String]) -> Self {
        let head = format!("!$omp {name} {}", clauses.join(" "));
        self.within(head.trim_end(), format!("!$omp end {name}"))
    }

    pub fn to_fortran(&self) -> String {
        let (mut text, mut depth) = (String::new(), 0);
        for line in self.lines() {
            depth -= usize::from(line.starts_with("end ") || line == "contains");
            text += &continued(line, if line.is_empty() { 0 } else { 2 * depth });
            let opens = OPENERS.iter().any(|opener| line.starts_with(opener));
            depth += usize::from(opens || line.ends_with(" then"));
        }
        text
    }
}

/// `name(items)`, unless there are none.
pub fn list_clause(name: &str, items: &[String]) -> Option<String> {
    (!items.is_empty()).then(|| format!("{name}({})", items.join(", ")))
}

/// Breaks at spaces, so a string with one must be early in its line.
fn continued(line: &str, indent: usize) -> String {
    let margin = " ".repeat(indent);
    let resume = if line.starts_with("!$omp") { "!$omp& " } else { "    " };
    let (mut text, mut current) = (String::new(), margin.clone());
    for word in line.split_inclusive(' ') {
        if current.len() + word.len() >= WIDTH {
            text += &format!("{current}&\n");
            current = format!("{margin}{resume}");
        }
        current += word;
    }
    text + &current + "\n"
}
