//! A simulated GPU.

use std::num::NonZero;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use gcnrt_abi::processor::Processor;
use simulator_check::Observer;
use simulator_machine::{Clock, Gpu, Launch, Request};
use simulator_timing::Model;

use crate::profile::Symboliser;
use crate::{Fault, FaultKind, Image, LoadError, Measured, Memory, Report, Supervisor, run};

/// What a [`Device`] is like, and how it is simulated.
#[derive(Clone, Copy, Debug)]
pub struct Config {
    /// Its number among the devices that share a [`Memory`], below 64.
    pub index: u32,
    /// The processor whose code it runs.
    pub processor: &'static Processor,
    /// Its compute units, which bound how many workgroups are resident at once.
    pub compute_units: NonZero<u32>,
    /// With a seed, one host thread runs every wave of a dispatch, in an order that the seed
    /// decides, and the device's clock is [virtual](Clock::Virtual).
    pub seed: Option<u64>,
    /// The most host threads that one dispatch uses.
    pub host_threads: NonZero<usize>,
    /// Whether to stop at a [`Finding`](crate::Finding). It implies a seed, which is 1 unless one
    /// is given.
    pub check: bool,
    /// Whether to fill in [`Report::profile`].
    pub profile: bool,
}

impl Config {
    /// Eight compute units, simulated on all of the host's cores.
    pub fn new(processor: &'static Processor) -> Self {
        Self {
            index: 0,
            processor,
            compute_units: const { NonZero::new(8).unwrap() },
            seed: None,
            host_threads: std::thread::available_parallelism().unwrap_or(NonZero::<usize>::MIN),
            check: false,
            profile: false,
        }
    }

    /// The most waves that one compute unit holds.
    pub fn waves_per_compute_unit(&self) -> u32 {
        self.processor.max_waves_per_simd * self.processor.simds_per_compute_unit()
    }
}

/// The simulator does not execute this processor's code.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0} is not among the simulated processors")]
pub struct NotSimulated(pub &'static str);

/// A request to run a kernel.
#[derive(Clone, Copy, Debug, Default)]
pub struct Dispatch<'a> {
    /// The address of the AQL dispatch packet. Kernels read it, so it must be in [`Memory`] and
    /// stay as it is.
    pub packet: u64,
    /// What the kernel gets as its queue pointer.
    pub queue: u64,
    /// What the kernel gets as its dispatch id: the packet's index in the queue.
    pub id: u64,
    /// Setting this ends the dispatch with [`FaultKind::Cancelled`](crate::FaultKind::Cancelled).
    pub cancel: Option<&'a AtomicBool>,
}

/// A simulated GPU. Several threads may load and dispatch at once.
#[derive(Debug)]
pub struct Device {
    gpu: Gpu,
    config: Config,
    pub(crate) symboliser: Symboliser,
    pub(crate) is_measuring: bool,
    pub(crate) model: Option<Arc<Model>>,
}

impl Device {
    /// A device that works on `memory`.
    pub fn new(memory: Arc<Memory>, mut config: Config) -> Result<Self, NotSimulated> {
        if !config.processor.simulated {
            return Err(NotSimulated(config.processor.name));
        }
        if config.check {
            config.seed.get_or_insert(1);
            simulator_check::watch(&memory);
        }
        let clock = if config.seed.is_some() { Clock::new_virtual() } else { Clock::Host };
        let gpu = Gpu::new(memory, config.index, config.processor, config.compute_units, clock);
        Ok(Self {
            gpu,
            config,
            symboliser: Symboliser::default(),
            is_measuring: false,
            model: None,
        })
    }

    /// Has [`run`](Self::run) count each launch's traffic, and with a `model` estimate its time. That must be of a card
    /// with this device's processor and compute units.
    pub fn measuring(self, model: Option<Arc<Model>>) -> Self {
        Self { is_measuring: true, model, ..self }
    }

    /// The card that it estimates times on.
    pub fn model(&self) -> Option<&Arc<Model>> {
        self.model.as_ref()
    }

    /// The memory that it works on.
    pub fn memory(&self) -> &Arc<Memory> {
        &self.gpu.memory
    }

    /// What it is like.
    pub fn config(&self) -> &Config {
        &self.config
    }

    /// Loads a linked code object. Its kernels can be dispatched for as long as the image lives.
    pub fn load(&self, code_object: &[u8]) -> Result<Arc<Image>, LoadError> {
        self.gpu.load(code_object)
    }

    /// Runs a kernel to its end. The packet's header and completion signal are the caller's
    /// business.
    pub fn dispatch(&self, dispatch: &Dispatch) -> Result<Report, Fault> {
        let (report, _, fault) = self.run(&self.launch(dispatch)?, &dispatch.cancel, None);
        let Some(mut fault) = fault else { return Ok(report) };
        if let FaultKind::Diagnosis(diagnosis) = &fault.kind
            && let Some(finding) = diagnosis.finding()
        {
            fault.kind = FaultKind::Check(Box::new(finding.clone()));
        }
        Err(fault)
    }

    /// Runs a [launch](Self::launch) until it ends or has a fault, and says what it had cost by then. In a checked run,
    /// `observer` is told of its accesses to global memory.
    pub fn run<'a>(
        &'a self,
        launch: &'a Launch<'a>,
        supervisor: &'a dyn Supervisor,
        observer: Option<Box<dyn Observer + 'a>>,
    ) -> (Report, Option<Measured>, Option<Fault>) {
        run::to_its_end(self, launch, supervisor, observer)
    }

    /// The machine's own view of it.
    pub fn gpu(&self) -> &Gpu {
        &self.gpu
    }

    /// Reads and checks a dispatch, for a caller that runs the [`Machine`](simulator_machine::Machine) itself.
    pub fn launch(&self, dispatch: &Dispatch) -> Result<Launch<'_>, Fault> {
        let Dispatch { packet, queue, id, .. } = *dispatch;
        Launch::new(&self.gpu, Request { packet, queue, id }).map_err(|refusal| Fault {
            kernel: refusal.kernel,
            ..FaultKind::of_launch(refusal.cause, self.config.processor.name).into()
        })
    }
}
