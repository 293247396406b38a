//! How a failed packet reaches the client. The report goes to stderr, because HSA carries nothing but a status.

use std::sync::atomic::Ordering;

use hsa_sys::{Event, EventType, PAGE_NOT_PRESENT, Status};
use simulator::{Fault, FaultKind};

use crate::agent::Agent;
use crate::queue::Queue;
use crate::refusal::Refusal;
use crate::runtime::Runtime;
use crate::{lock, process, records};

/// Takes a status and the address of the queue.
pub type QueueErrorHandler = Box<dyn Fn(Status, u64) + Send + Sync>;

/// Returns whether it has dealt with the fault.
pub type MemoryFaultHandler = std::sync::Arc<dyn Fn(&Event) -> bool + Send + Sync>;

#[derive(Debug, thiserror::Error)]
pub enum Failure {
    #[error(transparent)]
    Refused(#[from] Refusal),
    #[error("{0}{advice}", advice = advice(.0))]
    Fault(#[from] Fault),
}

/// What the user of a program can do about a fault, each on a new line.
fn advice(fault: &Fault) -> String {
    let seed = fault.seed.map(|seed| format!("\nnote: `--seed {seed}` repeats this"));
    let stack = match fault.kind {
        FaultKind::StackOverflow { limit, .. } => {
            format!(
                "\nhelp: if the kernel has a dynamic stack, set LIBOMPTARGET_STACK_SIZE above {limit}"
            )
        }
        _ => String::new(),
    };
    seed.unwrap_or_default() + &stack
}

/// The two ways in which ROCr reports a failure.
enum Route {
    /// To the queue's handler.
    Queue(Status),
    /// To every handler of system events, with the address.
    MemoryFault(u64),
}

impl Failure {
    fn route(&self) -> Route {
        let fault = match self {
            Self::Refused(refusal) => return Route::Queue(refusal.status()),
            Self::Fault(fault) => fault,
        };
        Route::Queue(match fault.kind {
            FaultKind::WildPointer { address, .. }
            | FaultKind::MisalignedAtomic { address, .. }
            | FaultKind::WildJump(address) => return Route::MemoryFault(address),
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

impl Runtime {
    /// Reports a failure. If no handler deals with it the process ends, as it does under ROCr.
    pub fn deliver(&self, queue: &Queue, failure: &Failure) {
        process::complain(failure);
        records::write();
        let handled = process::with_abort_as_failure(|| match failure.route() {
            Route::Queue(status) => {
                queue.on_error.as_ref().map(|handler| handler(status, queue.address())).is_some()
            }
            Route::MemoryFault(address) => {
                // The driver stops every queue that the process has on the device.
                let queues = self.queues.all();
                queues
                    .iter()
                    .filter(|other| other.device == queue.device)
                    .for_each(|other| other.halt());
                if self.has_reported_memory_fault.swap(true, Ordering::SeqCst) {
                    process::complain(
                        "like ROCr, the simulator tells a client only of its first memory fault",
                    );
                    return true;
                }
                let agent = Agent::Gpu(queue.device).handle();
                let event = Event {
                    kind: EventType::MEMORY_FAULT,
                    agent,
                    address,
                    reason: PAGE_NOT_PRESENT,
                };
                let handlers = lock(&self.fault_handlers).clone();
                handlers.iter().filter(|handler| handler(&event)).count() > 0
            }
        });
        if !handled {
            process::exit(process::FAILED);
        }
    }
}
