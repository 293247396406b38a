//! Everything that exists between `hsa_init` and the last `hsa_shut_down`.

use std::num::NonZero;
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, Mutex};

use gcnrt_abi::processor::{Feature, TargetId, TargetIdError};
use hsa_sys::Status;
use simulator::{Config, Device, Memory, NotSimulated};
use simulator_settings::Settings;

use crate::executable::{Executable, Symbol};
use crate::fault::MemoryFaultHandler;
use crate::handles::Handles;
use crate::pool::Allocations;
use crate::queue::Queue;
use crate::refusal::Result;
use crate::signal::{HandlerThread, Signal};
use crate::{lock, process, records, visible};

/// The runtime, and the number of calls to `hsa_init` that have not been undone.
static CURRENT: Mutex<Option<(Arc<Runtime>, usize)>> = Mutex::new(None);

pub struct Runtime {
    /// What every device is.
    pub target: TargetId,
    /// Those that are visible, and their UUIDs.
    pub devices: Vec<Device>,
    pub uuids: Vec<String>,
    pub memory: Arc<Memory>,
    pub allocations: Allocations,
    pub signals: Handles<Signal>,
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

/// Settings that cannot be used.
#[derive(Debug, thiserror::Error)]
enum StartError {
    #[error(transparent)]
    Settings(#[from] simulator_settings::Error),
    #[error("cannot simulate {0:?}: {1}")]
    Processor(String, TargetIdError),
    #[error(transparent)]
    NotSimulated(#[from] NotSimulated),
    #[error(transparent)]
    Stats(#[from] records::StatsError),
}

impl Runtime {
    pub fn current() -> Result<Arc<Self>> {
        Ok(lock(&CURRENT).as_ref().ok_or(Status::NOT_INITIALIZED)?.0.clone())
    }

    pub fn acquire() -> Result {
        match &mut *lock(&CURRENT) {
            Some((_, users)) => *users += 1,
            none => {
                // libomptarget answers an error by running on the host in silence, so a bad setting ends the process.
                let started = Self::start(HandlerThread::start()?);
                *none = Some((
                    Arc::new(started.unwrap_or_else(|error| process::fail(process::USAGE, error))),
                    1,
                ));
            }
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

    fn start(handler_thread: HandlerThread) -> Result<Self, StartError> {
        let settings = Settings::from_env()?;
        let mut target = TargetId::parse(&settings.processor)
            .map_err(|why| StartError::Processor(settings.processor, why))?;
        // A device has each of its features either on or off.
        if target.processor.sramecc && target.sramecc == Feature::Any {
            target.sramecc = Feature::On;
        }
        if target.processor.xnack && target.xnack == Feature::Any {
            target.xnack = if settings.xnack { Feature::On } else { Feature::Off };
        }
        // A processor that cannot retry an access ignores `HSA_XNACK`.
        let memory = match target.xnack == Feature::On {
            // SAFETY: the addresses come from HSA's C interface and from the client's kernels, so the client
            // answers for them, as it does on a GPU.
            true => unsafe { Memory::unified() },
            false => Memory::discrete(),
        };

        let default = Config::new(target.processor);
        let device = |index| {
            let config = Config {
                index,
                compute_units: NonZero::new(settings.compute_units)
                    .unwrap_or(default.compute_units),
                seed: settings.seed,
                host_threads: settings
                    .threads
                    .and_then(|count| NonZero::new(count as usize))
                    .unwrap_or(default.host_threads),
                check: settings.check,
                profile: settings.profile,
                ..default
            };
            Device::new(memory.clone(), config)
        };
        let uuids = visible::uuids(settings.devices);
        let devices = (0..uuids.len() as u32).map(device).collect::<Result<_, _>>()?;
        records::start(settings.stats)?;
        process::watch_for_forks();
        Ok(Self {
            target,
            devices,
            uuids,
            allocations: Allocations::new(memory.clone()),
            memory,
            signals: Handles::new(Status::INVALID_SIGNAL),
            queues: Handles::new(Status::INVALID_QUEUE),
            readers: Handles::new(Status::INVALID_CODE_OBJECT_READER),
            executables: Handles::new(Status::INVALID_EXECUTABLE),
            symbols: Handles::new(Status::INVALID_EXECUTABLE_SYMBOL),
            frozen_symbols: Handles::new(Status::INVALID_CODE_OBJECT),
            handler_thread,
            fault_handlers: Mutex::default(),
            has_reported_memory_fault: AtomicBool::new(false),
        })
    }
}
