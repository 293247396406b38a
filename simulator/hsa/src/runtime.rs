//! Everything that exists between `hsa_init` and the last `hsa_shut_down`.

use std::ops::Deref;
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, Mutex};

use hsa_sys::Status;
use simulator_system::System;

use crate::executable::{Executable, Symbol};
use crate::fault::MemoryFaultHandler;
use crate::handles::Handles;
use crate::pool::Allocations;
use crate::queue::Queue;
use crate::refusal::Result;
use crate::signal::{HandlerThread, Signal};
use crate::signal_memory::{Shared, SignalMemory};
use crate::{lock, records, visible};

/// The runtime, and the number of calls to `hsa_init` that have not been undone.
static CURRENT: Mutex<Option<(Arc<Runtime>, usize)>> = Mutex::new(None);

pub struct Runtime {
    /// It has only the visible devices.
    system: System,
    pub uuids: Vec<String>,
    pub allocations: Allocations,
    pub signals: Handles<Signal>,
    signal_memory: SignalMemory,
    pub queues: Handles<Queue>,
    pub readers: Handles<Vec<u8>>,
    pub executables: Handles<Executable>,
    pub symbols: Handles<Symbol>,
    /// The symbols of frozen executables, by address.
    pub frozen_symbols: Handles<Symbol>,
    pub handler_thread: HandlerThread,
    pub fault_handlers: Mutex<Vec<MemoryFaultHandler>>,
    pub has_reported_memory_fault: AtomicBool,
}

impl Deref for Runtime {
    type Target = System;

    fn deref(&self) -> &System {
        &self.system
    }
}

impl Runtime {
    pub fn current() -> Result<Arc<Self>> {
        Ok(lock(&CURRENT).as_ref().ok_or(Status::NOT_INITIALIZED)?.0.clone())
    }

    pub fn acquire() -> Result {
        match &mut *lock(&CURRENT) {
            Some((_, users)) => *users += 1,
            none => *none = Some((Arc::new(Self::start(HandlerThread::start()?)), 1)),
        }
        Ok(())
    }

    pub fn release() -> Result {
        let mut current = lock(&CURRENT);
        current.as_mut().ok_or(Status::NOT_INITIALIZED)?.1 -= 1;
        let unused = current.take_if(|(_, users)| *users == 0);
        drop(current);
        if let Some((runtime, _)) = unused {
            runtime.queues.all().iter().for_each(|queue| queue.stop());
            records::write();
        }
        Ok(())
    }

    /// Keeps the signal that `make` returns.
    pub fn add_signal(&self, make: impl FnOnce(&'static Shared) -> Signal) -> Arc<Signal> {
        let signal = Arc::new(make(self.signal_memory.take(&self.memory)));
        self.signals.insert(signal.handle(), signal.clone());
        signal
    }

    fn on_interrupt() {
        let signals = Self::current().map(|runtime| runtime.signals.all()).unwrap_or_default();
        signals.iter().for_each(|signal| signal.check_mail());
    }

    fn start(handler_thread: HandlerThread) -> Self {
        let mut uuids = Vec::new();
        let visible = |devices| {
            uuids = visible::uuids(devices);
            uuids.len() as u32
        };
        // SAFETY: the addresses come from HSA's C interface and from the client's kernels, so the client
        // answers for them.
        let system = unsafe { System::start(visible) };
        system.devices.iter().for_each(|device| device.gpu().on_interrupt(Self::on_interrupt));
        Self {
            uuids,
            allocations: Allocations::new(system.memory.clone()),
            system,
            signals: Handles::new(Status::INVALID_SIGNAL),
            signal_memory: SignalMemory::default(),
            queues: Handles::new(Status::INVALID_QUEUE),
            readers: Handles::new(Status::INVALID_CODE_OBJECT_READER),
            executables: Handles::new(Status::INVALID_EXECUTABLE),
            symbols: Handles::new(Status::INVALID_EXECUTABLE_SYMBOL),
            frozen_symbols: Handles::new(Status::INVALID_CODE_OBJECT),
            handler_thread,
            fault_handlers: Mutex::default(),
            has_reported_memory_fault: AtomicBool::new(false),
        }
    }
}
