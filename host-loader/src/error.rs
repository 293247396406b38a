//! What can go wrong.

use std::path::PathBuf;
use std::time::Duration;

use gcnrt_abi::hostcall::CALL_FUNCTION;
use gcnrt_abi::processor::TargetId;
use hsa_sys::Status;

use crate::config::STACK_SIZE;
use crate::{ArgumentError, ConfigError, PlanError};

/// The result of anything that uses HSA.
pub type Result<T = (), E = Error> = std::result::Result<T, E>;

/// Why a request failed. [`Error::help`] may say what to do about it.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "each message says what the variant and its fields mean")]
pub enum Error {
    #[error("no HSA runtime library could be opened: {0}")]
    NoLibrary(libloading::Error),
    #[error("{library:?} is not a complete HSA runtime: it lacks `{function}`")]
    MissingFunction { library: PathBuf, function: &'static str },
    #[error("the HSA runtime {library:?} is installed, but finds no GPU")]
    NoGpu { library: PathBuf },
    #[error("the GPU has the instruction set {0:?}, which is not in the processor table")]
    UnknownProcessor(String),
    #[error("the HSA runtime has no {0} memory pool")]
    NoPool(&'static str),
    #[error("{function} failed with {}", describe(*status))]
    Call { function: &'static str, status: Status },
    #[error("cannot allocate {bytes} bytes for the device: {}", describe(*status))]
    OutOfMemory { bytes: usize, status: Status },

    #[error("the image is truncated, damaged or not a code object: {0}")]
    Image(#[from] code_object::Error),
    #[error("the image is a relocatable object, and only a linked one can be loaded")]
    NotLinked,
    #[error("the image is for {image}, but the device is a {device}")]
    WrongProcessor { image: TargetId, device: TargetId },
    #[error("the image's `{symbol}` has {bytes} bytes; the known sizes are {known:?}")]
    SymbolSize { symbol: &'static str, bytes: u64, known: &'static [usize] },
    #[error("the image does not export `{}`, so the host cannot reach it", .0.escape_debug())]
    NotExported(String),
    #[error("the image has no kernel `{}`", name.escape_debug())]
    NoKernel { name: String, kernels: Vec<String> },
    #[error("the image has no global variable `{}`", .0.escape_debug())]
    NoGlobal(String),
    #[error("{host} bytes on the host do not match {device} bytes on the device")]
    Length { host: usize, device: usize },

    #[error(transparent)]
    Config(#[from] ConfigError),
    #[error(transparent)]
    Plan(#[from] PlanError),
    #[error("kernel `{}` {problem}", kernel.escape_debug())]
    Arguments { kernel: String, problem: ArgumentError },
    #[error("kernel `{}` {fault}", kernel.escape_debug())]
    Kernel { kernel: String, fault: Fault },
    #[error("kernel `{kernel}` {message}")]
    Panic { kernel: &'static str, message: String },
    #[error("the image's kernel was not built from the declaration `{0}`")]
    Signature(&'static str),
    #[error(
        "an earlier kernel of this module did not finish, so its locks and heap may be in any state"
    )]
    Poisoned,
    #[error("no kernel can be launched, since an earlier one {0}")]
    AfterFault(Fault),
}

/// Why a kernel that was dispatched did not finish.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Fault {
    /// A kernel used the page at this address, and may not. HSA does not say which, and would report no second fault, so all
    /// that were running fail, and the process can launch no more.
    #[error("was stopped by a memory fault at {0:#x}")]
    Memory(u64),
    /// The queue reported this status.
    #[error("{} ({})", explain(*.0), describe(*.0))]
    Queue(Status),
    /// The device hung or failed, and the driver reset it. The process can launch no more.
    #[error("was lost in a reset of the device")]
    Reset,
    /// It ran for this long, and was abandoned.
    #[error("did not finish within {0:?}")]
    TimedOut(Duration),
    /// It called `exit` with this status.
    #[error("called exit({0})")]
    Exit(i32),
    /// It made a host call with this opcode, which is none of [`Opcode`](gcnrt_abi::hostcall::Opcode).
    /// With [`CALL_FUNCTION`], it named a function that [`Module::offer`](crate::Module::offer) did not give.
    #[error("{}", unserved(*.0))]
    UnknownHostCall(u32),
}

fn unserved(opcode: u32) -> String {
    match opcode {
        CALL_FUNCTION => "called a function of the host that was not offered to it".into(),
        _ => format!("made the host call {opcode:#x}, which this loader does not serve"),
    }
}

fn describe(status: Status) -> String {
    status
        .name()
        .map_or_else(|| format!("HSA status {:#x}", status.0), |name| format!("HSA status {name}"))
}

/// What a status means when it comes from a queue.
fn explain(status: Status) -> &'static str {
    match status {
        Status::EXCEPTION => "trapped",
        Status::ILLEGAL_INSTRUCTION => "met an illegal or unknown instruction",
        Status::MEMORY_APERTURE_VIOLATION => {
            "used an address outside its stack, its LDS or the address space"
        }
        Status::OUT_OF_RESOURCES => "needs more stack than the HSA runtime will provide",
        Status::INVALID_ALLOCATION => "needs more LDS than the device has",
        _ => "was stopped",
    }
}

impl Error {
    /// The most kernels that a hint lists.
    const LISTED_KERNELS: usize = 20;

    /// What the user can do about it.
    pub fn help(&self) -> Option<String> {
        Some(match self {
            Self::NoGpu { .. } => {
                "with an AMD GPU, check that this user may open /dev/kfd and /dev/dri".into()
            }
            Self::NotLinked => "link it with `ld.lld -shared`".into(),
            Self::WrongProcessor { device, .. } => format!("build it for {device}"),
            Self::NotExported(_) => "give it protected visibility".into(),
            Self::NoKernel { kernels, .. } if !kernels.is_empty() => {
                let names = kernels.iter().map(|name| format!("`{}`", name.escape_debug()));
                let more = (kernels.len() > Self::LISTED_KERNELS).then(|| "and more".into());
                format!(
                    "it has {}",
                    Vec::from_iter(names.take(Self::LISTED_KERNELS).chain(more)).join(", ")
                )
            }
            Self::Plan(error) => error.help()?,
            Self::Kernel { fault: Fault::Queue(Status::OUT_OF_RESOURCES), .. } => {
                format!("lower {STACK_SIZE}")
            }
            Self::Signature(_) => "build the image from the crate that declares it".into(),
            Self::Poisoned => "load the image again".into(),
            Self::AfterFault(_) => "start a new process".into(),
            _ => return None,
        })
    }
}
