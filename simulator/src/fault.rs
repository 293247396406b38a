//! Why a dispatch stopped, in words. Advice is for the caller to add, which knows who launched it.

use std::fmt;

use simulator_isa::DecodeError;
use simulator_machine::{Exception, LaunchError};

use crate::{Access, Allocation, AllocationKind, Diagnosis, Finding, Site};

/// What went wrong.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message says what the variant and its fields mean")]
pub enum FaultKind {
    #[error("the dispatch was cancelled")]
    Cancelled,
    #[error("the dispatch packet at {0:#x} is not in memory that the device can read")]
    UnreadablePacket(u64),
    #[error(
        "the dispatch packet's kernel object {0:#x} is no kernel that is loaded on this device"
    )]
    UnknownKernel(u64),
    #[error(
        "cannot launch a grid of {grid:?} work-items in groups of {group:?}; a group has from 1 to 1024"
    )]
    InvalidGrid { grid: [u32; 3], group: [u16; 3] },
    #[error("the launch asks for {bytes} bytes of LDS; {processor} allows {limit}")]
    TooMuchLds { bytes: u32, limit: u32, processor: &'static str },
    #[error("the launch asks for {bytes} bytes of stack per work-item; {processor} allows {limit}")]
    TooMuchStack { bytes: u32, limit: u32, processor: &'static str },
    #[error("memory fault: {access} of {bytes} bytes at {address:#x}, {}", Miss(*.address, *.bytes, *.nearest))]
    WildPointer { access: Access, address: u64, bytes: u32, nearest: Option<Allocation> },
    #[error("memory fault: atomic update of {bytes} bytes at the misaligned address {address:#x}")]
    MisalignedAtomic { address: u64, bytes: u32 },
    #[error(
        "LDS out of range: {access} of {bytes} bytes at offset {offset}; the team has {limit} bytes"
    )]
    LdsOutOfRange { access: Access, offset: u32, bytes: u32, limit: u32 },
    #[error(
        "stack overflow: {access} of {bytes} bytes at offset {offset}; each thread has {limit} bytes"
    )]
    StackOverflow { access: Access, offset: u32, bytes: u32, limit: u32 },
    #[error("the stack is accessed before the kernel has set up its scratch address")]
    ScratchNotSetUp,
    #[error("trap {0}: the kernel aborted")]
    Trap(u16),
    #[error("the wave halted itself")]
    Halt,
    #[error("unknown instruction `{0}`: the simulator does not implement it")]
    UnknownInstruction(String),
    #[error("illegal instruction: {0:#010x} encodes nothing on this processor")]
    IllegalInstruction(u32),
    #[error("the simulator does not implement {0}")]
    Unsupported(&'static str),
    #[error(
        "the code from here on uses vector registers beyond those that the kernel descriptor allocates"
    )]
    RegisterOutOfRange,
    #[error("jump to {0:#x}, which is outside the kernel's code")]
    WildJump(u64),
    #[error(
        "deadlock: every wave of the team waits at a barrier or polls LDS that no other can change"
    )]
    Deadlock,
    #[error(transparent)]
    Check(Box<Finding>),
    #[error(transparent)]
    Diagnosis(Box<Diagnosis>),
}

impl FaultKind {
    pub(crate) fn of_launch(cause: LaunchError, processor: &'static str) -> Self {
        match cause {
            LaunchError::UnreadablePacket(address) => Self::UnreadablePacket(address),
            LaunchError::UnknownKernel(address) => Self::UnknownKernel(address),
            LaunchError::InvalidGrid { grid, group } => Self::InvalidGrid { grid, group },
            LaunchError::TooMuchLds { bytes, limit } => {
                Self::TooMuchLds { bytes, limit, processor }
            }
            LaunchError::TooMuchStack { bytes, limit } => {
                Self::TooMuchStack { bytes, limit, processor }
            }
            LaunchError::Unsupported(what) => Self::Unsupported(what),
        }
    }
}

impl From<Exception> for FaultKind {
    fn from(exception: Exception) -> Self {
        use Exception as E;
        match exception {
            E::WildPointer { access, address, bytes, nearest } => {
                Self::WildPointer { access, address, bytes, nearest }
            }
            E::MisalignedAtomic { address, bytes } => Self::MisalignedAtomic { address, bytes },
            E::LdsOutOfRange { access, offset, bytes, limit } => {
                Self::LdsOutOfRange { access, offset, bytes, limit }
            }
            E::StackOverflow { access, offset, bytes, limit } => {
                Self::StackOverflow { access, offset, bytes, limit }
            }
            E::ScratchNotSetUp => Self::ScratchNotSetUp,
            E::Trap(number) => Self::Trap(number),
            E::Halt => Self::Halt,
            E::Invalid(DecodeError::Illegal(word)) => Self::IllegalInstruction(word),
            E::Invalid(DecodeError::Unknown(opcode)) => {
                Self::UnknownInstruction(opcode.mnemonic().into())
            }
            E::Invalid(DecodeError::Unsupported(what)) | E::Unsupported(what) => {
                Self::Unsupported(what)
            }
            E::RegisterOutOfRange => Self::RegisterOutOfRange,
            E::WildJump(address) => Self::WildJump(address),
            E::Deadlock => Self::Deadlock,
        }
    }
}

/// Says how an access misses the nearest allocation.
struct Miss(u64, u32, Option<Allocation>);

impl fmt::Display for Miss {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self(address, bytes, Some(nearest)) = *self else {
            return write!(f, "and nothing is allocated");
        };
        if address < nearest.address {
            write!(
                f,
                "{} bytes before the nearest allocation, {nearest}",
                nearest.address - address
            )
        } else if address >= nearest.end() {
            write!(f, "{} bytes after the nearest allocation, {nearest}", address - nearest.end())
        } else if address + u64::from(bytes) > nearest.end() {
            write!(f, "across the end of {nearest}")
        } else if nearest.kind == AllocationKind::Image {
            write!(f, "in {nearest}, where it is read-only or another device's")
        } else {
            write!(f, "in {nearest}, to which this device was not granted access")
        }
    }
}

/// A dispatch that was refused or did not finish. It displays as a complete message of several
/// lines.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fault {
    /// What went wrong.
    pub kind: FaultKind,
    /// The kernel, if the packet named one.
    pub kernel: Option<String>,
    /// Where, if a wave was running.
    pub site: Option<Box<Site>>,
    /// The seed that repeats it, if a wave was running in an order that a seed decided.
    pub seed: Option<u64>,
}

impl From<FaultKind> for Fault {
    fn from(kind: FaultKind) -> Self {
        Self { kind, kernel: None, site: None, seed: None }
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.kernel
            .iter()
            .try_for_each(|kernel| write!(f, "kernel `{}`: ", kernel.escape_debug()))?;
        write!(f, "{}", self.kind)?;
        self.site.iter().try_for_each(|site| write!(f, "\n  {site}"))?;
        let other = match &self.kind {
            FaultKind::Check(finding) => finding.other_site(),
            FaultKind::Diagnosis(diagnosis) => diagnosis.other_site(),
            _ => None,
        };
        if let Some((part, site)) = other {
            write!(f, "\n  {part}: {site}")?;
        }
        Ok(())
    }
}

impl std::error::Error for Fault {}
