//! The runtime and its devices.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use gcnrt_abi::environment::DeviceEnvironment;
use gcnrt_abi::processor::TargetId;

use crate::hsa::{Gpu, Library, Queue, fatal_fault};
use crate::{Config, Error, Result, lock};

/// An HSA runtime that has at least one GPU. It stays open for as long as anything made from it lives.
#[derive(Clone, Debug)]
pub struct Hsa {
    path: PathBuf,
    devices: Vec<Device>,
}

impl Hsa {
    /// Opens the system's runtime: by the dynamic linker's search, then under `ROCM_PATH` or `/opt/rocm`.
    ///
    /// [`Error::NoLibrary`] means that there is none, and [`Error::NoGpu`] that it finds no GPU.
    pub fn system() -> Result<Self> {
        let rocm = PathBuf::from(std::env::var_os("ROCM_PATH").unwrap_or("/opt/rocm".into()));
        // Only development packages have the name without a version.
        let versioned = format!("{}.1", hsa_sys::LIBRARY_NAME);
        let candidates = [
            hsa_sys::LIBRARY_NAME.into(),
            PathBuf::from(&versioned),
            rocm.join("lib").join(&versioned),
        ];
        let mut first_error = None;
        for candidate in candidates {
            match Library::open(&candidate) {
                Err(error @ Error::NoLibrary(_)) => first_error.get_or_insert(error),
                opened => return Self::new(&opened?),
            };
        }
        Err(first_error.expect("there are candidates"))
    }

    /// Opens the runtime in this file, which is trusted as any library of the process is.
    pub fn open(library: impl AsRef<Path>) -> Result<Self> {
        // Without a slash, the dynamic linker would search for the name.
        let path = library.as_ref();
        Self::new(&Library::open(&std::path::absolute(path).unwrap_or(path.into()))?)
    }

    fn new(library: &Arc<Library>) -> Result<Self> {
        let gpus = library.gpus()?;
        let count = gpus.len() as u32;
        let device = |(gpu, number)| Device {
            gpu: Arc::new(gpu),
            number,
            count,
            idle_queues: Arc::default(),
        };
        Ok(Self {
            path: library.path.clone(),
            devices: gpus.into_iter().zip(0..).map(device).collect(),
        })
    }

    /// The name or path by which the library was opened.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The GPUs, in the runtime's order. One whose processor is not in the table is left out.
    pub fn devices(&self) -> Vec<Device> {
        self.devices.clone()
    }
}

/// A GPU. Clones are the same device, and any number of threads may use it at once.
#[derive(Clone, Debug)]
pub struct Device {
    pub(crate) gpu: Arc<Gpu>,
    number: u32,
    count: u32,
    /// Each launch has a queue to itself, so that its failure or its time limit ends no other.
    idle_queues: Arc<Mutex<Vec<Queue>>>,
}

impl Device {
    /// Its place in [`Hsa::devices`].
    pub fn number(&self) -> u32 {
        self.number
    }

    /// Its processor and features.
    pub fn target(&self) -> TargetId {
        self.gpu.target
    }

    /// The name that it is sold under.
    pub fn name(&self) -> &str {
        &self.gpu.name
    }

    /// Its compute units.
    pub fn compute_units(&self) -> u32 {
        self.gpu.compute_units
    }

    /// What an image that is loaded here is told. It gets no table of indirect calls, having no host functions.
    pub fn environment(&self, config: &Config) -> DeviceEnvironment {
        DeviceEnvironment {
            debug_kind: config.debug_kind.unwrap_or(0),
            device_count: self.count,
            device_number: self.number,
            dynamic_lds_bytes: config.dynamic_lds_bytes.unwrap_or(0),
            clock_frequency: self.gpu.clock_frequency,
            indirect_call_table: 0,
            indirect_call_count: 0,
            hardware_parallelism: u64::from(self.gpu.compute_units)
                * u64::from(self.gpu.waves_per_compute_unit),
        }
    }

    /// Lends a queue. If `work` fails, the queue is destroyed, and with it any kernel that is still running.
    pub(crate) fn with_queue(&self, work: impl FnOnce(&mut Queue) -> Result) -> Result {
        fatal_fault().map_or(Ok(()), |fault| Err(Error::AfterFault(fault)))?;
        let idle = lock(&self.idle_queues).pop();
        let mut queue = idle.map_or_else(|| Queue::new(&self.gpu), Ok)?;
        work(&mut queue)?;
        lock(&self.idle_queues).push(queue);
        Ok(())
    }
}
