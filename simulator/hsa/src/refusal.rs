//! Why a call or a packet is refused: the rules that real hardware needs kept.

use gcnrt_abi::processor::TargetId;
use hsa_sys::{KERNARG_ALIGNMENT, Status};

pub type Result<T = (), E = Refusal> = std::result::Result<T, E>;

#[derive(Debug, thiserror::Error)]
pub enum Refusal {
    /// An ordinary answer, which the caller expects and reports if it cares.
    #[error("{}", .0.name().unwrap_or("ERROR"))]
    Status(Status),

    #[error(
        "{0:#x} is in coarse-grained host memory, where a GPU would miss the host's writes; use a fine-grained pool"
    )]
    CoarseHostMemory(u64),
    #[error("the {bytes} bytes at {address:#x} are not inside one HSA allocation or locked range")]
    UnknownMemory { address: u64, bytes: u64 },
    #[error("device {device} was not granted access to the allocation at {address:#x}")]
    NotGranted { device: usize, address: u64 },
    #[error("the ranges of a copy overlap")]
    OverlappingCopy,
    #[error(transparent)]
    Memory(#[from] simulator::MemoryError),

    #[error(transparent)]
    Load(#[from] simulator::LoadError),
    #[error("the code object is damaged: {0}")]
    Metadata(#[from] code_object::Error),
    #[error("the code object is for {image}, but the device is a {device}")]
    WrongTarget { image: TargetId, device: TargetId },
    #[error("a symbol has no address until its executable is frozen")]
    NotFrozen,

    #[error("a packet's reserved fields are not zero")]
    ReservedFields,
    #[error(
        "a dispatch needs acquire and release fences of system scope, or the host and the kernel may miss each other's writes"
    )]
    WeakFence,
    #[error(
        "a dispatch's number of dimensions is {0}; it must be 1 to 3, with sizes of 1 beyond those"
    )]
    Dimensions(u16),
    #[error("a dispatch names {0:#x}, which is no kernel of a frozen executable on its device")]
    UnknownKernel(u64),
    #[error("kernel `{}`: {rule}", kernel.escape_debug())]
    Launch { kernel: String, rule: LaunchRule },
}

/// How a dispatch packet disagrees with its kernel.
#[derive(Debug, thiserror::Error)]
pub enum LaunchRule {
    #[error("it is launched with teams of {threads} threads, but was compiled for at most {limit}")]
    TeamTooLarge { threads: u64, limit: u32 },
    #[error("it is launched with {bytes} bytes of LDS, but its static LDS takes {needed}")]
    TooLittleLds { bytes: u32, needed: u32 },
    #[error("its arguments at {0:#x} are not aligned to {KERNARG_ALIGNMENT} bytes")]
    MisalignedArguments(u64),
    #[error(
        "its {bytes} bytes of arguments at {address:#x} are not in an allocation from the kernarg pool that its device was granted"
    )]
    MisplacedArguments { address: u64, bytes: u32 },
    #[error("its implicit argument `{name}` is {value}, which contradicts the dispatch packet")]
    ImplicitArgument { name: String, value: u64 },
}

impl From<Status> for Refusal {
    fn from(status: Status) -> Self {
        Self::Status(status)
    }
}

impl Refusal {
    /// What ROCr answers, where it notices at all.
    pub fn status(&self) -> Status {
        use simulator::{LoadError, MemoryError};
        match self {
            Self::Status(status) => *status,
            Self::Memory(MemoryError::Exhausted { .. }) => Status::OUT_OF_RESOURCES,
            Self::CoarseHostMemory(_)
            | Self::UnknownMemory { .. }
            | Self::NotGranted { .. }
            | Self::Memory(_) => Status::INVALID_ALLOCATION,
            Self::OverlappingCopy => Status::INVALID_ARGUMENT,
            Self::Load(LoadError::WrongProcessor { .. })
            | Self::WrongTarget { .. }
            | Self::Dimensions(_) => Status::INCOMPATIBLE_ARGUMENTS,
            Self::Load(LoadError::UndefinedSymbol(_)) => Status::VARIABLE_UNDEFINED,
            Self::Load(_) | Self::Metadata(_) | Self::UnknownKernel(_) => {
                Status::INVALID_CODE_OBJECT
            }
            Self::NotFrozen => Status::INVALID_EXECUTABLE,
            Self::ReservedFields | Self::WeakFence => Status::INVALID_PACKET_FORMAT,
            Self::Launch { rule: LaunchRule::TooLittleLds { .. }, .. } => {
                Status::INVALID_ALLOCATION
            }
            Self::Launch { .. } => Status::INVALID_ARGUMENT,
        }
    }
}
