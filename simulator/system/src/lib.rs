//! What the simulator's two doors share. Our HSA library and the driver beneath AMD's both start a [`System`],
//! and have the [packet processor](packets::serve) take the packets of each of their queues.

mod copies;
mod failure;
mod launch;
pub mod packets;
pub mod records;

use std::num::NonZero;
use std::sync::Arc;

use gcnrt_abi::processor::{Feature, Processor, TargetId, TargetIdError};
use simulator::timing::{Card, Model, UnknownCard};
use simulator::{Config, Device, Memory, NotSimulated};
use simulator_report::{Policy, PolicyError, ending};
use simulator_settings::{Measures, Settings};

pub use failure::{Failure, Route};
pub use simulator_report::{lock, process};

/// The simulated GPUs of this process.
#[non_exhaustive]
pub struct System {
    /// What every device is, with each of its features either on or off.
    pub target: TargetId,
    /// The devices.
    pub devices: Vec<Device>,
    /// The memory of them all.
    pub memory: Arc<Memory>,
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
    #[error("GCNRT_SIM_MODEL: {0}")]
    Card(#[from] UnknownCard),
    #[error("GCNRT_SIM_REPORT needs GCNRT_SIM_MODEL, which is one of these: {}", Card::names())]
    ReportWithoutModel,
    #[error(transparent)]
    Stats(#[from] records::StatsError),
    #[error(transparent)]
    Policy(#[from] PolicyError),
    #[error("cannot watch for interrupts: {0}")]
    Signals(#[from] std::io::Error),
}

impl System {
    /// The one that the [`Settings`] describe. Given their number of devices, `visible` says how many to make.
    ///
    /// libomptarget answers an error by running on the host in silence, so a bad setting ends the process.
    ///
    /// # Safety
    ///
    /// With XNACK, kernels follow any address that they are given. Whoever launches them answers for that, as
    /// on a GPU.
    pub unsafe fn start(visible: impl FnOnce(u32) -> u32) -> Self {
        // SAFETY: as promised.
        let unified = || unsafe { Memory::unified() };
        Self::new(visible, unified).unwrap_or_else(|error| process::fail(process::USAGE, error))
    }

    fn new(
        visible: impl FnOnce(u32) -> u32,
        unified: fn() -> Arc<Memory>,
    ) -> Result<Self, StartError> {
        let (mut settings, measures) = (Settings::from_env()?, Measures::from_env());
        let card = measures.model.as_deref().map(str::parse::<&Card>).transpose()?;
        if let Some(card) = card {
            settings.compute_units = card.compute_units;
            if Processor::from_name(&settings.processor) != Some(card.processor()) {
                settings.processor = card.processor().name.into();
            }
        } else if measures.report.is_some() {
            return Err(StartError::ReportWithoutModel);
        }
        let mut target = TargetId::parse(&settings.processor)
            .map_err(|why| StartError::Processor(settings.processor.clone(), why))?;
        if target.processor.sramecc && target.sramecc == Feature::Any {
            target.sramecc = Feature::On;
        }
        // A processor that cannot retry an access ignores `HSA_XNACK`.
        if target.processor.xnack && target.xnack == Feature::Any {
            target.xnack = if settings.xnack { Feature::On } else { Feature::Off };
        }
        let memory = if target.xnack == Feature::On { unified() } else { Memory::discrete() };

        let default = Config::new(target.processor);
        let threads = settings.threads.and_then(|count| NonZero::new(count as usize));
        let config = Config {
            compute_units: NonZero::new(settings.compute_units).unwrap_or(default.compute_units),
            seed: settings.seed,
            host_threads: threads.unwrap_or(default.host_threads),
            check: settings.check,
            profile: settings.profile || measures.report.is_some(),
            ..default
        };
        let is_measured = measures.are_wanted(&settings);
        let device = |index| {
            let device = Device::new(memory.clone(), Config { index, ..config })?;
            Ok(if is_measured {
                device.measuring(card.map(|it| Arc::new(Model::new(it))))
            } else {
                device
            })
        };
        let devices: Vec<_> =
            (0..visible(settings.devices)).map(device).collect::<Result<_, NotSimulated>>()?;
        process::watch_for_forks();
        ending::prepare(launch::wind_up, is_measured)?;
        records::start(&settings, &measures, card)?;
        copies::start(&devices);
        if settings.check {
            simulator_report::start(Policy::from_env()?)?;
        }
        simulator_mapping::start(memory.clone());
        Ok(Self { target, devices, memory })
    }

    /// The PCI id of its devices. libomptarget tells an MI300A, which shares the host's memory, from an MI300X by this.
    pub fn chip_id(&self) -> u32 {
        let is_apu = self.devices.iter().filter_map(Device::model).all(|it| it.card.is_apu);
        if self.memory.xnack() && is_apu { 0x74a0 } else { 0x74a1 }
    }
}

/// Writes a failure to stderr, since HSA carries nothing but a status, and saves what would be lost if the process now ends.
pub fn report(failure: impl std::fmt::Display) {
    process::complain(failure);
    records::write();
}

/// The most bytes that may be allocated in all, so that a program runs out of device memory before the host runs out.
pub fn capacity() -> u64 {
    process::physical_memory() / 4 * 3
}
