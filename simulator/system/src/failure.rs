//! Why a packet fails, in words and as ROCr would report it.

use gcnrt_abi::processor::Processor;
use hsa_sys::Status;
use simulator::machine::Launch;
use simulator::{Fault, FaultKind, MemoryError};

/// Why a packet never completes.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "each message says what the variant and its fields mean")]
pub enum Failure {
    #[error("{0}{advice}", advice = advice(.0))]
    Fault(#[from] Fault),
    #[error(
        "kernel `{}` asks for {bytes} bytes of stack per work-item; ROCr's scratch pool allows {limit} for {teams} teams of {threads} threads\n  \
         that is on a {processor} with {} compute units\n\
         help: lower LIBOMPTARGET_STACK_SIZE or the kernel's frame, or launch smaller teams",
        kernel.escape_debug(),
        processor.card().compute_units
    )]
    Scratch {
        kernel: String,
        bytes: u32,
        limit: u32,
        teams: u64,
        threads: u32,
        processor: &'static Processor,
    },
    #[error("a queue met a packet of type {0}, which is not simulated")]
    PacketType(u32),
    #[error("a queue or one of its signals is not in memory that the device can reach: {0}")]
    Memory(#[from] MemoryError),
}

/// What the user of a program can do about a fault, each on a new line.
fn advice(fault: &Fault) -> String {
    let seed = fault.seed.map(|seed| format!("\nnote: `--seed {seed}` repeats this"));
    seed.unwrap_or_default()
        + &help(fault).map(|help| format!("\nhelp: {help}")).unwrap_or_default()
}

pub(crate) fn help(fault: &Fault) -> Option<String> {
    let FaultKind::StackOverflow { limit, .. } = fault.kind else { return None };
    Some(format!("if the kernel has a dynamic stack, set LIBOMPTARGET_STACK_SIZE above {limit}"))
}

/// The two ways in which ROCr reports a failure.
pub enum Route {
    /// To the queue's handler.
    Queue(Status),
    /// To every handler of system events, with the address of the page.
    MemoryFault(u64),
}

impl Failure {
    /// Why ROCr would have no room for the stacks of `launch` on a real card, if so.
    pub fn of_scratch_pool(launch: &Launch) -> Option<Self> {
        let (processor, teams) = (launch.gpu.processor, launch.workgroups());
        let threads = launch.packet.workgroup_size.into_iter().map(u32::from).product();
        let bytes = launch.packet.private_segment_size;
        let limit = processor.max_pooled_stack(launch.descriptor.wave(), teams, threads);
        (bytes > limit).then(|| Self::Scratch {
            kernel: launch.kernel.clone(),
            bytes,
            limit,
            teams,
            threads,
            processor,
        })
    }

    /// How the client hears of it.
    pub fn route(&self) -> Route {
        let fault = match self {
            Self::Fault(fault) => fault,
            Self::Scratch { .. } => return Route::Queue(Status::OUT_OF_RESOURCES),
            Self::PacketType(_) | Self::Memory(_) => {
                return Route::Queue(Status::INVALID_PACKET_FORMAT);
            }
        };
        Route::Queue(match fault.kind {
            FaultKind::WildPointer { address, .. }
            | FaultKind::MisalignedAtomic { address, .. }
            | FaultKind::WildJump(address) => return Route::MemoryFault(address & !0xfff),
            FaultKind::UnknownKernel(_) => Status::INVALID_CODE_OBJECT,
            FaultKind::InvalidGrid { .. } => Status::INVALID_ARGUMENT,
            FaultKind::TooMuchLds { .. } => Status::INVALID_ALLOCATION,
            FaultKind::TooMuchStack { .. } => Status::OUT_OF_RESOURCES,
            FaultKind::LdsOutOfRange { .. } | FaultKind::StackOverflow { .. } => {
                Status::MEMORY_APERTURE_VIOLATION
            }
            FaultKind::UnknownInstruction(_) | FaultKind::IllegalInstruction(_) => {
                Status::ILLEGAL_INSTRUCTION
            }
            FaultKind::Trap(_) => Status::EXCEPTION,
            // Only a simulator can see the rest.
            _ => Status::ERROR,
        })
    }
}
