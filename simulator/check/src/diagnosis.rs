//! A fault in the program's own terms: its kind, the variable that it is about, and what to change.

use std::fmt;

use simulator_isa::instruction::Access;
use simulator_machine::{Site, Space};

use crate::variable::Shape;
use crate::{Finding, Gap, Place};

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
    Bounds,
    Lifetime,
    Barrier,
}

/// What a checked run has found. It comes with the site that revealed it, and displays as one line.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnosis {
    cause: Cause,
    address: Option<u64>,
    /// The element that a race or a load is about, in backticks.
    element: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Cause {
    Finding(Finding),
    LaneRace { access: Access, place: Place, earlier: Access, other: Site },
    Result { load: Site },
    OutOfBounds { access: Access, object: Object },
    UseAfterFree { access: Access, object: Object, freed: Site },
    DoubleFree { object: Object, first: Site },
    InvalidFree { pointer: u64, within: Option<Object> },
    Barrier { absent: u32, threads: u32, other: Option<Site> },
}

/// A variable or a block, and a byte in it or near it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Object {
    /// Such as "a heap block".
    pub what: &'static str,
    pub bytes: u64,
    pub offset: Option<i64>,
    /// Its name and the byte's element, in backticks.
    pub name: Option<String>,
    pub element: Option<String>,
    /// Where it was allocated.
    pub made: Option<Site>,
}

impl Object {
    pub fn new(what: &'static str, bytes: u64, shape: Option<&Shape>, offset: Option<i64>) -> Self {
        let (name, element) =
            (shape.and_then(Shape::quoted), shape.zip(offset).and_then(|(it, at)| it.element(at)));
        Self { what, bytes, offset, name, element, made: None }
    }

    /// The byte, as well as it can be told.
    fn byte(&self) -> String {
        match (&self.element, self.offset) {
            (Some(element), _) if self.element != self.name => format!("of {element}"),
            (_, Some(offset)) => format!("at offset {offset}"),
            _ => "of an element".into(),
        }
    }
}

impl fmt::Display for Object {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.name.iter().try_for_each(|name| write!(f, "{name}, "))?;
        write!(f, "{} of {} bytes", self.what, self.bytes)?;
        // `new` is in a header of the compiler's.
        let lines =
            self.made.iter().flat_map(|site| &site.locations).filter_map(|it| it.line.as_ref());
        let line = lines.min_by_key(|it| {
            it.file.starts_with("/usr/include/") || it.file.contains("/lib/clang/")
        });
        line.iter().try_for_each(|line| write!(f, " that was allocated at {line}"))
    }
}

impl Diagnosis {
    pub(crate) fn new(cause: Cause) -> Self {
        Self { cause, address: None, element: None }
    }

    pub(crate) fn at(self, space: Space, address: u64) -> Self {
        Self { address: (space == Space::Global).then_some(address), ..self }
    }

    pub(crate) fn about(self, element: Option<String>) -> Self {
        Self { element, ..self }
    }

    /// Its id among the [`KINDS`].
    pub fn kind(&self) -> &'static str {
        let kind = match self.cause {
            Cause::Finding(Finding::Race { .. }) | Cause::LaneRace { .. } => Kind::Race,
            Cause::Finding(Finding::Uninitialised { .. }) | Cause::Result { .. } => {
                Kind::Uninitialised
            }
            Cause::Finding(Finding::NotWaitedFor { .. }) => Kind::MissingWait,
            Cause::Finding(Finding::Deadlock { .. }) => Kind::Deadlock,
            Cause::OutOfBounds { .. } => Kind::Bounds,
            Cause::UseAfterFree { .. } | Cause::DoubleFree { .. } | Cause::InvalidFree { .. } => {
                Kind::Lifetime
            }
            Cause::Barrier { .. } => Kind::Barrier,
        };
        KINDS[kind as usize].0
    }

    /// What to change in the program.
    pub fn help(&self) -> Option<String> {
        const MAP_IT: &str =
            "map it with `to` or `tofrom`, or write it on the device before it is read";
        let help = match &self.cause {
            Cause::Finding(Finding::Race { gap: Gap::Lanes | Gap::Unordered, .. })
            | Cause::LaneRace { .. } => {
                "give each thread its own element or a `private` copy, put both accesses under `atomic` or `critical`, \
                 use `reduction`, or put a barrier between them"
            }
            Cause::Finding(Finding::Race { gap: Gap::NotReleased(_), .. }) => {
                "make the write that signals a `release`, or put a `flush` before it"
            }
            Cause::Finding(Finding::Race { gap: Gap::NotAcquired(_), .. }) => {
                "make the read that sees the signal an `acquire`, or put a `flush` after it"
            }
            Cause::Finding(Finding::Uninitialised { .. }) if self.address.is_none() => {
                "give it a value before it is read"
            }
            Cause::Finding(Finding::Uninitialised { .. }) | Cause::Result { .. } => MAP_IT,
            Cause::Finding(Finding::NotWaitedFor { .. }) => {
                "put an `s_waitcnt` between the load and this use"
            }
            Cause::Finding(Finding::Deadlock { unstarted: 0, .. }) => {
                "have a thread of another wave write what this one waits for, and release each lock on every path"
            }
            Cause::Finding(Finding::Deadlock { .. }) => {
                "launch no more teams than the device holds at once, or split the kernel where its teams wait for each other"
            }
            Cause::OutOfBounds { .. } => {
                "check the index and the bounds of its loop, or make the array larger"
            }
            Cause::UseAfterFree { .. } => {
                "free the block after its last use, with a barrier between if other threads use it"
            }
            Cause::DoubleFree { .. } => "free each block once, from one thread",
            Cause::InvalidFree { .. } => {
                "pass the very pointer that the device's `malloc`, `new` or `omp_alloc` returned"
            }
            Cause::Barrier { .. } => {
                "move the barrier, or the construct that ends with one, out of any condition or loop that differs between threads"
            }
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
        let (part, site) = match &self.cause {
            Cause::Finding(finding) => return finding.other_site(),
            Cause::LaneRace { earlier, other, .. } => {
                return Some((format!("the earlier {earlier}"), other));
            }
            Cause::Result { load } => ("the load", load),
            Cause::OutOfBounds { object, .. } => ("the allocation", object.made.as_ref()?),
            Cause::InvalidFree { within, .. } => {
                ("the allocation", within.as_ref()?.made.as_ref()?)
            }
            Cause::UseAfterFree { freed, .. } => ("the free", freed),
            Cause::DoubleFree { first, .. } => ("the first free", first),
            Cause::Barrier { other, .. } => {
                ("the barrier that it waits at instead", other.as_ref()?)
            }
        };
        Some((part.into(), site))
    }

    /// Its facts, if it is of one of the kinds that a [`Finding`] can hold.
    pub fn finding(&self) -> Option<&Finding> {
        if let Cause::Finding(finding) = &self.cause { Some(finding) } else { None }
    }
}

impl From<Finding> for Diagnosis {
    fn from(finding: Finding) -> Self {
        Self::new(Cause::Finding(finding))
    }
}

impl fmt::Display for Diagnosis {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let named = |place: &Place| match (&self.element, place) {
            (Some(element), Place::Global(..)) => format!("{element} in global memory"),
            (Some(element), Place::Lds(_)) => format!("{element} in {place}"),
            (None, _) => place.to_string(),
        };
        match &self.cause {
            Cause::Finding(Finding::Race { access, place, gap, .. }) => {
                write!(f, "data race: {access} of {}, {gap}", named(place))
            }
            Cause::Finding(finding) => {
                write!(f, "{finding}")?;
                self.element.iter().try_for_each(|element| write!(f, ": nothing wrote {element}"))
            }
            Cause::LaneRace { access, place, .. } => write!(
                f,
                "data race: {access} of {}, which nothing orders after another thread's access in the same wave",
                named(place)
            ),
            Cause::Result { .. } => write!(f, "uninitialised device memory reaches a result"),
            Cause::OutOfBounds { access, object } => {
                let side = match object.offset {
                    Some(..0) => "before the start of",
                    Some(_) => "past the end of",
                    None => "outside",
                };
                write!(f, "out of bounds: {access} {}, {side} {object}", object.byte())
            }
            Cause::UseAfterFree { access, object, .. } => {
                write!(f, "use after free: {access} {}, in {object}", object.byte())
            }
            Cause::DoubleFree { object, .. } => write!(f, "double free of {object}"),
            Cause::InvalidFree { pointer, within } => {
                write!(f, "invalid free: no block of the device's heap starts at {pointer:#x}")?;
                within.iter().try_for_each(|object| write!(f, ", which is inside {object}"))
            }
            Cause::Barrier { absent, threads, .. } => {
                write!(
                    f,
                    "divergent barrier: thread {absent} of the team's {threads} does not reach it"
                )
            }
        }
    }
}

impl std::error::Error for Diagnosis {}
