//! A simulated GPU.

use std::num::NonZero;
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, LazyLock, Mutex, PoisonError, Weak};
use std::time::Instant;

use gcnrt_abi::descriptor::KernelDescriptor;
use gcnrt_abi::processor::Processor;

use crate::engine::{self, Launch};
use crate::{Fault, FaultKind, Image, LoadError, Memory, Report};

/// The ticks per second of [`clock`].
pub const CLOCK_FREQUENCY: u64 = 100_000_000;

/// The steady clock that kernels read. It follows the host's.
pub fn clock() -> u64 {
    static START: LazyLock<Instant> = LazyLock::new(Instant::now);
    CLOCK_FREQUENCY + START.elapsed().as_nanos() as u64 / (1_000_000_000 / CLOCK_FREQUENCY)
}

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
    /// decides.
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
    /// Setting this ends the dispatch with [`FaultKind::Cancelled`].
    pub cancel: Option<&'a AtomicBool>,
}

/// A simulated GPU. Several threads may load and dispatch at once.
#[derive(Debug)]
pub struct Device {
    memory: Arc<Memory>,
    config: Config,
    images: Mutex<Vec<Weak<Image>>>,
}

impl Device {
    /// A device that works on `memory`.
    pub fn new(memory: Arc<Memory>, mut config: Config) -> Result<Self, NotSimulated> {
        if !config.processor.simulated {
            return Err(NotSimulated(config.processor.name));
        }
        if config.check {
            config.seed.get_or_insert(1);
            memory.track_initialisation();
        }
        Ok(Self { memory, config, images: Mutex::default() })
    }

    /// The memory that it works on.
    pub fn memory(&self) -> &Arc<Memory> {
        &self.memory
    }

    /// What it is like.
    pub fn config(&self) -> &Config {
        &self.config
    }

    /// Loads a linked code object. Its kernels can be dispatched for as long as the image lives.
    pub fn load(&self, code_object: &[u8]) -> Result<Arc<Image>, LoadError> {
        let image = Arc::new(Image::load(&self.memory, self.config.processor, code_object)?);
        self.memory.grant(image.addresses().start, 1 << self.config.index)?;
        let mut images = self.images.lock().unwrap_or_else(PoisonError::into_inner);
        images.retain(|image| image.strong_count() > 0);
        images.push(Arc::downgrade(&image));
        Ok(image)
    }

    /// Runs a kernel to its end. The packet's header and completion signal are the caller's
    /// business.
    pub fn dispatch(&self, dispatch: &Dispatch) -> Result<Report, Fault> {
        let packet = engine::read_packet(&self.memory, dispatch.packet)?;
        let unknown = FaultKind::UnknownKernel(packet.kernel_object);
        let (image, kernel) = self.kernel_at(packet.kernel_object).ok_or(unknown.clone())?;
        let mut descriptor = [0; KernelDescriptor::SIZE];
        self.memory.read(packet.kernel_object, &mut descriptor).map_err(|_| unknown)?;
        let descriptor = KernelDescriptor::from_bytes(&descriptor);
        match Launch::new(&self.config, dispatch, image, packet, descriptor) {
            Ok(launch) => engine::run(&self.memory, &launch, &kernel),
            Err(kind) => Err(Fault { kernel: Some(kernel), ..kind.into() }),
        }
    }

    /// The image and the name of the kernel whose descriptor is at `address`.
    fn kernel_at(&self, address: u64) -> Option<(Arc<Image>, String)> {
        let images = self.images.lock().unwrap_or_else(PoisonError::into_inner);
        images.iter().filter_map(Weak::upgrade).find_map(|image| {
            let mut symbols = image.symbols().iter().filter(|symbol| symbol.address == address);
            let name = symbols
                .find_map(|symbol| symbol.name.strip_suffix(KernelDescriptor::SUFFIX))?
                .to_owned();
            Some((image, name))
        })
    }
}
