//! A fault in the program's own terms: its kind, the variable that it is about, and what to change.

use std::fmt;

use simulator_machine::Site;

use crate::{Finding, Gap};

/// The id of each kind of [`Diagnosis`], and what it covers. The ids are stable.
pub const KINDS: [(&str, &str); 7] = [
    ("race", "Two threads touch the same memory, one writes, and nothing orders them"),
    ("uninitialised", "Memory that nothing wrote decides a branch, an address or a result"),
    ("missing-wait", "A register is read before its load was waited for"),
    ("deadlock", "Every wave waits for something that will never happen"),
    ("bounds", "An access leaves its array or its block of the heap"),
    ("lifetime", "A block of the heap is used or freed after it was freed"),
    ("barrier", "Only part of a team reaches a barrier"),
];

/// A kind, by its place in [`KINDS`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Kind {
    Race,
    Uninitialised,
    MissingWait,
    Deadlock,
}

/// What a checked run has found. It comes with the site that revealed it, and displays as one line.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnosis {
    pub(crate) cause: Cause,
    pub(crate) address: Option<u64>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Cause {
    Finding(Finding),
}

impl Diagnosis {
    /// Its id among the [`KINDS`].
    pub fn kind(&self) -> &'static str {
        let kind = match self.cause {
            Cause::Finding(Finding::Race { .. }) => Kind::Race,
            Cause::Finding(Finding::Uninitialised { .. }) => Kind::Uninitialised,
            Cause::Finding(Finding::NotWaitedFor { .. }) => Kind::MissingWait,
            Cause::Finding(Finding::Deadlock { .. }) => Kind::Deadlock,
        };
        KINDS[kind as usize].0
    }

    /// What to change in the program.
    pub fn help(&self) -> Option<String> {
        let Cause::Finding(finding) = &self.cause;
        let help = match finding {
            Finding::Race { gap: Gap::Lanes | Gap::Unordered, .. } => {
                "give each thread its own element or a `private` copy, use `reduction` or `atomic`, or put a barrier between the accesses"
            }
            Finding::Race { gap: Gap::NotReleased(_), .. } => {
                "make the write that signals a `release`, or put a `flush` before it"
            }
            Finding::Race { gap: Gap::NotAcquired(_), .. } => {
                "make the read that sees the signal an `acquire`, or put a `flush` after it"
            }
            Finding::Uninitialised { .. } => "give it a value before it is read",
            Finding::NotWaitedFor { .. } => "put an `s_waitcnt` between the load and this use",
            Finding::Deadlock { .. } => return None,
        };
        Some(help.into())
    }

    /// The address in global memory that it is about. For a value that nothing wrote, it is the one that was first
    /// loaded.
    pub fn address(&self) -> Option<u64> {
        self.address
    }

    /// The other instruction that has a part in it, and what that part is.
    pub fn other_site(&self) -> Option<(String, &Site)> {
        self.finding()?.other_site()
    }

    /// Its facts, if it is of one of the kinds that a [`Finding`] can hold.
    pub fn finding(&self) -> Option<&Finding> {
        let Cause::Finding(finding) = &self.cause;
        Some(finding)
    }
}

impl From<Finding> for Diagnosis {
    fn from(finding: Finding) -> Self {
        Self { cause: Cause::Finding(finding), address: None }
    }
}

impl fmt::Display for Diagnosis {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Cause::Finding(finding) = &self.cause;
        finding.fmt(f)
    }
}

impl std::error::Error for Diagnosis {}
