//! Why the machine refuses a dispatch, or cannot go on with one.

use std::fmt;

use simulator_isa::DecodeError;
use simulator_isa::instruction::Access;

use crate::{Allocation, Location};

/// Why a dispatch cannot start.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "a variant's line covers its fields")]
pub enum LaunchError {
    /// No packet is at this address.
    UnreadablePacket(u64),
    /// No kernel that is loaded on the device has its descriptor at this address.
    UnknownKernel(u64),
    /// The grid is empty, or a workgroup is empty or too large.
    InvalidGrid { grid: [u32; 3], group: [u16; 3] },
    /// A workgroup asks for more LDS than the processor allows.
    TooMuchLds { bytes: u32, limit: u32 },
    /// A work-item asks for more stack than the processor allows.
    TooMuchStack { bytes: u32, limit: u32 },
    /// The kernel's descriptor asks for this, which is not implemented.
    Unsupported(&'static str),
}

/// A dispatch that was refused.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Refusal {
    /// The kernel, if the packet named one.
    pub kernel: Option<String>,
    /// Why.
    pub cause: LaunchError,
}

/// Why a wave cannot go on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "a variant's line covers its fields")]
pub enum Exception {
    /// An access to global memory that is in no allocation which the device may use in that way.
    WildPointer { access: Access, address: u64, bytes: u32, nearest: Option<Allocation> },
    /// An atomic update that is not aligned to its size.
    MisalignedAtomic { address: u64, bytes: u32 },
    /// An access beyond the `limit` of the workgroup's LDS.
    LdsOutOfRange { access: Access, offset: u32, bytes: u32, limit: u32 },
    /// An access beyond the `limit` of the work-item's stack.
    StackOverflow { access: Access, offset: u32, bytes: u32, limit: u32 },
    /// An access to the stack before the kernel has set up its address.
    ScratchNotSetUp,
    /// `s_trap` with this number.
    Trap(u16),
    /// `s_sethalt`.
    Halt,
    /// An instruction that cannot be executed.
    Invalid(DecodeError),
    /// An instruction that asks for this, which is not implemented.
    Unsupported(&'static str),
    /// The basic block names a vector register that the kernel's descriptor does not allocate.
    RegisterOutOfRange,
    /// A jump to this address, outside the image's code.
    WildJump(u64),
    /// Every wave of the workgroup waits at its barrier or polls its LDS.
    Deadlock,
}

/// The thread and the instruction that faulted.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Site {
    /// The workgroup's number in each dimension.
    pub team: [u32; 3],
    /// The work-item's number in its workgroup. If a whole wave faulted, it is the first active
    /// one.
    pub thread: u32,
    /// The instruction's mnemonic.
    pub instruction: &'static str,
    /// The instruction's address in the code object, as `llvm-objdump` shows it.
    pub offset: u64,
    /// Its function and line, then the calls through which that function was inlined.
    pub locations: Vec<Location>,
}

impl fmt::Display for Site {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.team {
            [x, 0, 0] => write!(f, "team {x}")?,
            [x, y, z] => write!(f, "team ({x}, {y}, {z})")?,
        }
        write!(f, ", thread {}: `{}` at {:#x}", self.thread, self.instruction, self.offset)?;
        // The compilers make several functions of one region, and only the innermost's line says anything.
        let mut frames = self.locations.chunk_by(|inner, outer| inner.function == outer.function);
        frames.try_for_each(|same| write!(f, "\n    in {}", same[0]))
    }
}
