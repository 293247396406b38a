//! One fault or warning, in the program's own terms.

use std::fmt;

/// The id of each kind of [`Finding`], and what it covers. The ids are stable.
pub const KINDS: [(&str, &str); 15] = [
    (
        "race",
        "Two threads, kernels or copies touch the same memory, one writes, and nothing orders them",
    ),
    ("uninitialised", "Memory that nothing wrote decides a branch, an address or a result"),
    ("missing-wait", "A register is read before its load was waited for"),
    ("deadlock", "Every wave waits for something that will never happen"),
    ("bounds", "An access leaves its array, its mapped section or its block of the heap"),
    ("lifetime", "Memory is used or freed after it was freed"),
    ("barrier", "Only part of a team reaches a barrier"),
    ("stale-copy", "A kernel reads bytes that the host has changed since they were copied"),
    ("lost-result", "An old value is read, because the device's was never copied back"),
    ("not-mapped", "A kernel follows a pointer to the host's memory"),
    ("section", "A section is larger than the host's array, or than what is present"),
    ("fault", "A kernel is stopped for any other reason"),
    ("nothing-checked", "No kernel ran"),
    (
        "discarded-write",
        "A warning: a kernel's change is never copied back, or a copy back overwrites the host's",
    ),
    ("leak", "A warning: a mapping or a block of memory is left at exit"),
];

/// A line of a source file, and the function that it is in.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Line {
    /// It is empty if unknown.
    pub function: String,
    /// Likewise.
    pub file: String,
    /// From 1, or 0 if unknown.
    pub number: u32,
}

impl Line {
    /// Whether the compiler recorded it.
    pub fn is_known(&self) -> bool {
        self.number != 0
    }
}

impl fmt::Display for Line {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.is_known() {
            true => write!(f, "{}:{}", self.file.escape_debug(), self.number),
            false => write!(f, "an unknown line"),
        }
    }
}

/// Something that has a part in a finding.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Detail {
    /// It is shown as it is.
    pub text: String,
    /// Where it is, and then the calls that lead there.
    pub lines: Vec<Line>,
}

impl Detail {
    /// "`what` at FILE:LINE".
    pub fn at(what: impl fmt::Display, line: &Line) -> Self {
        Self { text: format!("{what} at {line}"), lines: vec![line.clone()] }
    }
}

/// A fault or a warning. It displays as a complete message of several lines.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Finding {
    /// One of the [`KINDS`].
    pub kind: &'static str,
    /// A warning leaves the exit status as it is.
    pub is_warning: bool,
    /// The program cannot go on after it.
    pub is_final: bool,
    /// The kernel that was running, if any.
    pub kernel: Option<String>,
    /// One line, with the variable in backticks.
    pub message: String,
    /// The first is where it happened.
    pub details: Vec<Detail>,
    /// Further facts, a line each.
    pub notes: Vec<String>,
    /// What to change.
    pub help: Option<String>,
}

impl Finding {
    /// A fault after which the program could go on.
    pub fn error(kind: &'static str, message: String) -> Self {
        debug_assert!(KINDS.iter().any(|known| known.0 == kind), "{kind}");
        Self { kind, message, ..Self::default() }
    }

    /// What may be a fault, or may be meant.
    pub fn warning(kind: &'static str, message: String) -> Self {
        Self { is_warning: true, ..Self::error(kind, message) }
    }

    /// The same, with one more detail.
    pub fn with(mut self, detail: Detail) -> Self {
        self.details.push(detail);
        self
    }

    /// The same, saying what to change.
    pub fn help(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()), ..self }
    }

    /// The variables that its message names, without their elements and members.
    pub(crate) fn variables(&self) -> impl Iterator<Item = &str> {
        let quoted = self.message.split('`').skip(1).step_by(2);
        quoted.filter_map(|name| name.split(['[', '(', '.', '%', '-']).next())
    }

    pub(crate) fn lines(&self) -> impl Iterator<Item = &Line> {
        self.details.iter().flat_map(|detail| &detail.lines)
    }

    /// What two findings have in common if they are the same fault, in another element, thread or launch.
    pub(crate) fn identity(&self) -> String {
        let lines = Vec::from_iter(
            self.details.iter().map(|detail| detail.lines.iter().find(|it| it.is_known())),
        );
        let kernel = self.kernel.as_ref().filter(|_| lines.first().is_none_or(Option::is_none));
        let first = lines.first().copied().flatten().map(|it| (&it.file, it.number));
        format!("{:?}", (self.kind, kernel, first, self.variables().next()))
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if self.is_warning { "warning: " } else { "error: " })?;
        self.kernel
            .iter()
            .try_for_each(|kernel| write!(f, "kernel `{}`: ", kernel.escape_debug()))?;
        writeln!(f, "{} [{}]", self.message, self.kind)?;
        self.details.iter().try_for_each(|detail| writeln!(f, "  {}", detail.text))?;
        self.notes.iter().try_for_each(|note| writeln!(f, "note: {note}"))?;
        self.help.iter().try_for_each(|help| writeln!(f, "help: {help}"))
    }
}
