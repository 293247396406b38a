//! What a checked run reports.

use std::fmt;

use simulator_isa::instruction::Access;
use simulator_machine::{Allocation, Site};

/// A fault that a plain run hides. It comes with the site that revealed it.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs, reason = "each message says what the variant and its fields mean")]
pub enum Finding {
    #[error("data race: {access} of {place}, {gap}")]
    Race { access: Access, place: Place, gap: Gap, earlier: Access, other: Site },
    #[error("uninitialised {memory} decides {decides}")]
    Uninitialised { memory: &'static str, decides: &'static str, load: Site },
    #[error("missing wait: {register} is read before its load was waited for")]
    NotWaitedFor { register: String, load: Site },
    #[error(
        "deadlock: every wave waits at a barrier or polls memory that none will change{}",
        Unstarted(*.unstarted)
    )]
    Deadlock { unstarted: u64, writer: Option<Site> },
}

impl Finding {
    /// The other instruction that has a part in it, and what that part is.
    pub fn other_site(&self) -> Option<(String, &Site)> {
        match self {
            Self::Race { earlier, other, .. } => Some((format!("the earlier {earlier}"), other)),
            Self::Uninitialised { load, .. } | Self::NotWaitedFor { load, .. } => {
                Some(("the load".into(), load))
            }
            Self::Deadlock { writer, .. } => {
                Some(("the last write to what it polls".into(), writer.as_ref()?))
            }
        }
    }
}

struct Unstarted(u64);

impl fmt::Display for Unstarted {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            0 => Ok(()),
            teams => write!(f, ", and the device has no room to start the other {teams} teams"),
        }
    }
}

/// A byte of memory that waves share.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    /// An offset in the team's LDS.
    Lds(u64),
    /// An address, and the allocation that holds it.
    Global(u64, Option<Allocation>),
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Lds(offset) => write!(f, "LDS at offset {offset}"),
            Self::Global(address, None) => write!(f, "global memory at {address:#x}"),
            Self::Global(address, Some(allocation)) => {
                write!(
                    f,
                    "global memory at offset {} in {allocation}",
                    address - allocation.address
                )
            }
        }
    }
}

/// What is missing between two accesses that race.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Gap {
    /// One instruction stores two values in one place.
    Lanes,
    /// No barrier or atomic operation leads from one wave to the other.
    Unordered,
    /// One does, but the earlier access had not been waited for, or written back, by then.
    NotReleased(Scope),
    /// One does, but the later wave's caches have not been invalidated since.
    NotAcquired(Scope),
}

impl fmt::Display for Gap {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Lanes => write!(f, "where another lane stores a different value"),
            Self::Unordered => write!(f, "which nothing orders after another wave's access"),
            Self::NotReleased(scope) => {
                write!(f, "after another wave's access that was not released to the {scope}")
            }
            Self::NotAcquired(scope) => {
                write!(f, "after another wave's access that was not acquired from the {scope}")
            }
        }
    }
}

/// The threads that an atomic operation or a fence is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Scope {
    /// The lanes of one wave.
    Wave,
    /// A workgroup.
    Team,
    /// The agent.
    Device,
}

impl fmt::Display for Scope {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Wave => "wave",
            Self::Team => "team",
            Self::Device => "device",
        })
    }
}
