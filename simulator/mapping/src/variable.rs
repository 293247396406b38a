//! What the source calls a mapped variable and its elements.

use std::fmt;

use simulator_report::Line;

use crate::dwarf::{self, Type};

/// What one map names. It displays as its clause has it, in backticks.
#[derive(Clone, Default)]
pub struct Variable {
    /// Such as `grid.cells[0:n]`. It is empty if the compiler gave none.
    pub name: String,
    /// The host's address of the variable, or of what the last pointer in the name points to.
    pub base: u64,
    /// The lower bound and length of each dimension, if it has a descriptor.
    pub bounds: Vec<(i64, u64)>,
    pub line: Line,
    /// An address in the program or library that has it.
    pub home: u64,
}

impl fmt::Display for Variable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.name.is_empty() {
            f.write_str("a variable")
        } else {
            f.write_str(&quoted(&self.name))
        }
    }
}

fn quoted(name: &str) -> String {
    format!("`{}`", name.escape_debug())
}

/// One step from a variable to a part of it, with the place in the name at which it starts.
#[derive(Debug, PartialEq)]
enum Step<'a> {
    Member(&'a str),
    Index(usize),
}

/// Splits `a.b[i]->c[0:n]`, or Fortran's `a%b(1:n)`, into its variable and the steps from it.
fn steps(name: &str) -> (&str, Vec<Step<'_>>) {
    let identifier = |at: usize| {
        let rest = &name[at..];
        &rest[..rest.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(rest.len())]
    };
    let (mut steps, mut depth) = (Vec::new(), 0u32);
    for (at, c) in name.char_indices() {
        match c {
            '[' | '(' => {
                steps.extend((depth == 0).then_some(Step::Index(at)));
                depth += 1;
            }
            ']' | ')' => depth = depth.saturating_sub(1),
            '-' if depth == 0 => steps.push(Step::Index(at)),
            '.' | '>' | '%' if depth == 0 => steps.push(Step::Member(identifier(at + 1))),
            _ => {}
        }
    }
    (identifier(0), steps)
}

impl Variable {
    /// The name without its section.
    fn whole(&self) -> &str {
        let is_section =
            |at: usize| self.name[at..].split([']', ')']).next().is_some_and(|it| it.contains(':'));
        let mut sections = steps(&self.name)
            .1
            .into_iter()
            .filter_map(|step| if let Step::Index(at) = step { Some(at) } else { None });
        &self.name[..sections.find(|&at| is_section(at)).unwrap_or(self.name.len())]
    }

    /// The name and the type of what is at the base, if the host's debug information has them.
    pub fn layout(&self) -> Option<(String, Type)> {
        let (root, steps) = steps(&self.name);
        let mut layout = dwarf::likeliest(self.home, &self.line, root)?;
        let mut anchor = (root.to_owned(), layout.clone());
        for step in steps {
            layout = match (step, layout) {
                (Step::Member(name), layout) => layout.member(name)?,
                (Step::Index(at), Type::Pointer(target)) => {
                    anchor = (self.name[..at].into(), target.clone().pointed_to());
                    target.indexed_through_pointer()
                }
                (Step::Index(_), layout) => layout.indexed()?,
            };
        }
        // A pointer that no clause names is passed on as what it points to. So is Fortran's array, after its descriptor.
        Some(match layout {
            Type::Pointer(target)
                if anchor.1.is_pointer() && self.name == root || target.is_described() =>
            {
                (self.whole().into(), target.pointed_to())
            }
            _ => anchor,
        })
    }

    /// The most bytes that the variable can have from its base, if that is certain.
    pub fn largest_size(&self) -> Option<u64> {
        let (root, steps) = steps(&self.name);
        let is_plain = steps
            .iter()
            .all(|step| matches!(step, Step::Index(at) if !self.name[*at..].starts_with('-')));
        is_plain.then(|| dwarf::largest_array(self.home, &self.line, root))?
    }

    /// The element or member at the host's `address`, in backticks.
    pub fn element(&self, address: u64) -> String {
        let offset = address.wrapping_sub(self.base) as i64;
        match self.layout() {
            Some((name, layout)) => quoted(
                &layout.with_bounds(&self.bounds).path(name, offset).replace("this[0].", "this->"),
            ),
            None if self.name.is_empty() => format!("byte {offset} of a variable"),
            None if offset == 0 && self.whole() == self.name => self.to_string(),
            None => format!("byte {offset} of {}", quoted(self.whole())),
        }
    }

    /// The pointer that it is a section of, or that the region uses without a map.
    pub fn pointer(&self) -> String {
        if self.name.is_empty() { "a pointer".into() } else { quoted(self.whole()) }
    }

    /// The pointer that it holds at the host's `address`.
    pub fn pointer_at(&self, address: u64) -> String {
        match self.layout() {
            Some(_) => self.element(address),
            None => format!("a pointer in {self}"),
        }
    }
}

#[test]
fn a_name_is_split_outside_its_brackets() {
    use Step::{Index, Member};
    assert_eq!(
        steps("a.b[s.i-1]->c[0:n]"),
        ("a", vec![Member("b"), Index(3), Index(10), Member("c"), Index(13)])
    );
    let variable = Variable { name: "rows[i][2:n]".into(), base: 100, ..Variable::default() };
    assert_eq!(variable.element(116), "byte 16 of `rows[i]`");
}
