//! How a failed packet reaches the client.

use std::sync::atomic::Ordering;

use hsa_sys::{Event, EventType, PAGE_NOT_PRESENT, Status};
use simulator_system::Route;

use crate::agent::Agent;
use crate::queue::Queue;
use crate::refusal::Refusal;
use crate::runtime::Runtime;
use crate::{lock, process};

/// Takes a status and the address of the queue.
pub type QueueErrorHandler = Box<dyn Fn(Status, u64) + Send + Sync>;

/// Returns whether it has dealt with the fault.
pub type MemoryFaultHandler = std::sync::Arc<dyn Fn(&Event) -> bool + Send + Sync>;

#[derive(Debug, thiserror::Error)]
pub enum Failure {
    #[error(transparent)]
    Refused(#[from] Refusal),
    #[error(transparent)]
    System(#[from] simulator_system::Failure),
}

impl Failure {
    fn route(&self) -> Route {
        match self {
            Self::Refused(refusal) => Route::Queue(refusal.status()),
            Self::System(failure) => failure.route(),
        }
    }
}

impl Runtime {
    /// Reports a failure. If no handler deals with it the process ends, as it does under ROCr.
    pub fn deliver(&self, queue: &Queue, failure: &Failure) {
        simulator_system::report(failure);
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
