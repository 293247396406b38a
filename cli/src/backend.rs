//! The choice between a GPU and the simulator, which `run` and `launch` share.

use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::Command;

use clap::value_parser;
use code_object::CodeObject;
use gcnrt_abi::processor::{Feature, TargetId};
use host_loader::Hsa;
use simulator_report::Policy;
use simulator_settings::{Measures, PRODUCT_PREFIX, Settings};
use simulator_timing::Card;
use toolchain::rocr::{self, Rocr};
use toolchain::workspace::SIMULATOR_FILE;
use toolchain::{At, default_target};

use crate::failure::{Failure, Result};
use crate::{check, embedded, environment, model, rocm, terminal};

/// Set in a `gcnrt` that has started itself again, over the simulated driver.
const RESTARTED: &str = "GCNRT_RESTARTED";

#[derive(clap::Args)]
#[command(args_override_self = true)]
pub struct Options {
    /// Fail rather than simulate when there is no GPU
    #[arg(long, conflicts_with_all = ["Simulation", "Estimating", "Checking"])]
    hardware: bool,
    /// Do not say that it simulates, or that a program has no kernel
    #[arg(long)]
    pub quiet: bool,
    #[command(flatten)]
    simulation: Simulation,
    #[command(flatten)]
    estimating: model::Options,
    #[command(flatten)]
    checking: check::Options,
}

#[derive(clap::Args, Default, PartialEq)]
#[command(next_help_heading = "Simulation (each of these chooses the simulator)")]
struct Simulation {
    /// The processor to simulate [default: the one that the code is for]
    #[arg(long, value_name = "GFX", value_parser = crate::processor::parse)]
    simulate: Option<TargetId>,
    /// Simulate the kernel driver, beneath AMD's own HSA runtime. A program that links HIP always gets this
    #[arg(long)]
    rocm: bool,
    /// The number of devices [default: 1]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=Settings::MAX_DEVICES.into()))]
    devices: Option<u32>,
    /// The compute units in each device [default: 8]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=Settings::MAX_COMPUTE_UNITS.into()))]
    compute_units: Option<u32>,
    /// The host threads that run a kernel [default: one for each core]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=Settings::MAX_THREADS.into()))]
    host_threads: Option<u32>,
    /// Run every wave on one host thread, in an order that this number repeats
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Report mistakes in maps, races, uninitialised data, bad accesses and deadlocks, and exit with 1
    #[arg(long)]
    check: bool,
    /// Write each launch's counts to this file, as JSON. %p in its name is the process, and %r the MPI rank
    #[arg(long, value_name = "FILE")]
    stats: Option<PathBuf>,
    /// List the executed instructions and their traffic by function and, with -g, by source line
    #[arg(long)]
    profile: bool,
}

/// Where kernels run.
pub struct Backend {
    /// The device's processor and features.
    pub target: TargetId,
    /// What becomes of the findings, if the run is checked.
    pub policy: Option<Policy>,
    measures: Measures,
    kind: Kind,
}

enum Kind {
    Gpu(Hsa),
    Simulator { library: PathBuf, settings: Settings },
    BeneathRocr { rocr: Rocr, settings: Settings },
}

impl Options {
    /// Chooses a device that can run one of `images`, or any device if there are none. It says so
    /// when it simulates without having been told to. `libraries` are those that the program loads.
    pub fn choose(&self, images: &[TargetId], libraries: &[PathBuf]) -> Result<Backend> {
        let backend = if self.simulation != Simulation::default()
            || self.estimating != Default::default()
            || self.checking != Default::default()
        {
            self.simulation.backend(images, libraries, self)?
        } else {
            match find_gpu()? {
                Ok(hsa) => {
                    let gpus = Vec::from_iter(hsa.devices().iter().map(|it| it.target()));
                    Backend {
                        target: fittest(&gpus, images),
                        policy: None,
                        measures: Measures::default(),
                        kind: Kind::Gpu(hsa),
                    }
                }
                Err(reason) if self.hardware => return Err(Failure::unusable(reason)),
                Err(_) => {
                    let backend = self.simulation.backend(images, libraries, self)?;
                    let processor = backend.target.processor;
                    if !self.quiet {
                        terminal::say(
                            "note",
                            format!("no AMD GPU was found; simulating {processor}"),
                        );
                    }
                    backend
                }
            }
        };
        backend.expect_one_of(images, "the code")?;
        Ok(backend)
    }
}

/// The GPU for the earliest of `images` that has one, or else the first. A laptop's first is often its smaller one.
fn fittest(gpus: &[TargetId], images: &[TargetId]) -> TargetId {
    *images.iter().find_map(|image| gpus.iter().find(|gpu| gpu.runs(image))).unwrap_or(&gpus[0])
}

/// ROCm, with at least one GPU. The inner error says that this machine has none.
pub fn find_gpu() -> Result<std::result::Result<Hsa, String>> {
    use host_loader::Error::{NoGpu, NoLibrary};
    match Hsa::system() {
        Ok(hsa) if hsa.devices()[0].name().starts_with(PRODUCT_PREFIX) => {
            Ok(Err(format!("the HSA library {} is the simulator, not a GPU", hsa.path().display())))
        }
        Ok(hsa) => Ok(Ok(hsa)),
        Err(reason @ (NoLibrary { .. } | NoGpu { .. })) => Ok(Err(reason.to_string())),
        Err(error) => Err(error.into()),
    }
}

impl Simulation {
    fn backend(
        &self,
        images: &[TargetId],
        libraries: &[PathBuf],
        Options { checking, estimating, .. }: &Options,
    ) -> Result<Backend> {
        let card = estimating.card(images)?;
        let own = match card {
            Some(card) => Some(self.as_card(card, images)?),
            None => preferred(images)?
                .or_else(|| images.iter().copied().find(|&image| simulated(image).is_some())),
        };
        let wanted =
            self.simulate.or(own).or(images.first().copied()).unwrap_or_else(default_target);
        let mut target = simulated(wanted).ok_or_else(|| {
            Failure::unusable(format!("the simulator does not model {}", wanted.processor))
                .help("`gcnrt targets` shows the processors that it does".to_owned())
        })?;

        let inherited = Settings::from_env().map_err(Failure::unusable)?;
        let settings = Settings {
            processor: TargetId { xnack: Feature::Any, ..target }.to_string(),
            devices: self.devices.unwrap_or(inherited.devices),
            compute_units: self.compute_units.unwrap_or(inherited.compute_units),
            threads: self.host_threads.or(inherited.threads),
            seed: self.seed.or(inherited.seed),
            check: self.check || inherited.check || *checking != Default::default(),
            stats: self
                .stats
                .as_deref()
                .map(|it| check::prepare_output(it, "{\"launches\": []}\n"))
                .transpose()?
                .or(inherited.stats),
            profile: self.profile || inherited.profile,
            xnack: target.xnack == Feature::On || target.xnack == Feature::Any && inherited.xnack,
        };
        if target.processor.xnack {
            target.xnack = if settings.xnack { Feature::On } else { Feature::Off };
        } else if settings.xnack {
            let processor = target.processor;
            terminal::say(
                "warning",
                format!("{processor} has no XNACK, so HSA_XNACK=1 shares no memory with it"),
            );
        }
        let stats = settings.stats.clone();
        let policy = settings.check.then(|| checking.policy()).transpose()?;
        let kind = match self.rocm || rocm::uses_hip(libraries) || environment::has_driver() {
            true => Kind::BeneathRocr { rocr: rocm::runtime(libraries)?, settings },
            false => Kind::Simulator { library: embedded::simulator()?, settings },
        };
        let measures = estimating.measures(card)?;
        if measures.report.is_some() && measures.report == stats {
            return Err(Failure::unusable("--stats and --report name the same file"));
        }
        Ok(Backend { target, policy, measures, kind })
    }

    /// The card's processor, with the features that its image wants. No other option may say otherwise.
    fn as_card(&self, card: &Card, images: &[TargetId]) -> Result<TargetId> {
        let (product, processor, units) = (card.product, card.processor(), card.compute_units);
        let other_units =
            self.compute_units.filter(|&it| it != units).map(|it| format!("--compute-units {it}"));
        let other_processor = self
            .simulate
            .filter(|it| it.processor != processor)
            .map(|it| format!("--simulate {it}"));
        if let Some(option) = other_processor.or(other_units) {
            let message = format!(
                "the {product} is a {processor} with {units} compute units, so {option} does not fit it"
            );
            return Err(Failure::unusable(message));
        }
        let image = images.iter().find(|image| processor.runs(image.processor));
        Ok(image.map_or(processor.into(), |&image| TargetId { processor, ..image }))
    }
}

/// The processor that the environment names, unless there are images and it runs none. An outer `gcnrt run` has then set it.
fn preferred(images: &[TargetId]) -> Result<Option<TargetId>> {
    let Some(name) = Settings::named_processor() else { return Ok(None) };
    let named = crate::processor::parse(&name)
        .map_err(|why| Failure::unusable(format!("GCNRT_SIM_PROCESSOR: {why}")))?;
    let image = images.iter().find(|image| named.runs(image));
    Ok(image
        .map(|&image| TargetId { processor: named.processor, ..image })
        .or(images.is_empty().then_some(named)))
}

/// The simulated device that runs code for `target`. A generic target gets its first member.
fn simulated(target: TargetId) -> Option<TargetId> {
    let candidates = target.processor.members().chain([target.processor]);
    let processor = candidates.into_iter().find(|processor| processor.simulated)?;
    Some(TargetId { processor, ..target })
}

impl Backend {
    /// Whether one of its devices runs code for `image`.
    pub fn runs(&self, image: &TargetId) -> bool {
        match &self.kind {
            Kind::Gpu(hsa) => hsa.devices().iter().any(|device| device.target().runs(image)),
            _ => self.target.runs(image),
        }
    }

    /// Refuses an image that AMD's runtime would not load, which libomptarget would take for one of another GPU.
    pub fn expect_loadable(&self, image: &CodeObject, file: &Path) -> Result<()> {
        let rocr = match &self.kind {
            Kind::Gpu(_) => Rocr::loaded(),
            Kind::BeneathRocr { rocr, .. } => Some(rocr.clone()),
            Kind::Simulator { .. } => None,
        };
        match rocr
            .and_then(|rocr| Some((rocr.refusal(image.version, image.target.processor)?, rocr)))
        {
            Some(((why, help), rocr)) => {
                Err(Failure::unusable(format!("{}: {rocr} {why}", file.display()))
                    .help(help.to_owned()))
            }
            None => Ok(()),
        }
    }

    /// Refuses `what` if it has images and the device can run none of them.
    pub fn expect_one_of(&self, images: &[TargetId], what: &str) -> Result<()> {
        let Some(first) = images.first() else { return Ok(()) };
        if images.iter().any(|image| self.runs(image)) {
            return Ok(());
        }
        let names = images.iter().map(TargetId::to_string).collect::<Vec<_>>().join(" and ");
        let device = if matches!(self.kind, Kind::Gpu(_)) { "GPU" } else { "simulated device" };
        let Self { target, .. } = self;
        let either_way = TargetId { xnack: Feature::Any, ..*target };
        let help = match images.iter().find(|image| either_way.runs(image)) {
            Some(image) if matches!(self.kind, Kind::Gpu(_)) => {
                format!("set HSA_XNACK={}", u8::from(image.xnack == Feature::On))
            }
            _ => format!("build it for {}, or pass --simulate {first}", target.processor),
        };
        Err(Failure::unusable(format!("{what} is for {names}, but the {device} is {target}"))
            .help(help))
    }

    /// Makes a program's libomptarget find this device. The simulator comes before libomptarget too, to learn the
    /// maps' names, in a checked run and in a program that is known to have target regions.
    pub fn configure(&self, program: &mut Command, has_regions: bool) -> Result<()> {
        if let Some(policy) = &self.policy {
            program.envs(policy.variables());
            // A buffer that libomptarget recycles would seem to have a value, and its old address to be valid.
            environment::set_default(program, "LIBOMPTARGET_MEMORY_MANAGER_THRESHOLD", "0");
        }
        program.envs(self.measures.variables());
        let mut folders = Vec::new();
        let library = &match &self.kind {
            Kind::Gpu(hsa) => hsa.path().into(),
            Kind::Simulator { library, settings } => {
                if has_regions || settings.check {
                    environment::preload(program, SIMULATOR_FILE);
                }
                program.envs(settings.variables());
                library.clone()
            }
            Kind::BeneathRocr { rocr, settings } => {
                rocm::preload(program.envs(settings.variables()), settings.check);
                folders.extend(embedded::kernel_driver()?.parent().map(PathBuf::from));
                rocr.folder().join(rocr::LIBRARY)
            }
        };
        // libomptarget opens HSA by a bare name, and ignores the program's own search path.
        if library.extension().is_some_and(|version| version != "so")
            && !library.with_extension("").exists()
        {
            let message = format!(
                "libomptarget will not find {}, since it only opens the name without a version\n  \
                 install ROCm's development package for HSA, or make that link",
                library.display()
            );
            terminal::say("warning", message);
        }
        folders.extend(library.parent().filter(|_| library.is_absolute()).map(PathBuf::from));
        if folders.is_empty() {
            return Ok(());
        }
        let inherited = std::env::var_os("LD_LIBRARY_PATH").filter(|paths| !paths.is_empty());
        let all = folders.iter().cloned().chain(inherited.iter().flat_map(std::env::split_paths));
        let paths = std::env::join_paths(all).map_err(|_| {
            let folder =
                folders.iter().find(|it| it.to_string_lossy().contains(':')).unwrap_or(library);
            Failure::unusable(format!(
                "{} has a colon, so it cannot be a library folder",
                folder.display()
            ))
        })?;
        program.env("LD_LIBRARY_PATH", paths);
        Ok(())
    }

    /// Opens HSA in this process, which must not have started a thread yet.
    pub fn open(self) -> Result<Hsa> {
        match self.kind {
            Kind::Gpu(hsa) => Ok(hsa),
            Kind::BeneathRocr { rocr, .. } if std::env::var_os(RESTARTED).is_some() => {
                Ok(Hsa::open(rocr.folder().join(rocr::LIBRARY))?)
            }
            // A library can be preloaded only as a process starts.
            Kind::BeneathRocr { .. } => {
                let program = std::env::current_exe().at("/proc/self/exe")?;
                let mut again = Command::new(&program);
                self.configure(again.args(std::env::args_os().skip(1)).env(RESTARTED, "1"), false)?;
                Err(toolchain::Error::Spawn { cause: again.exec(), program }.into())
            }
            Kind::Simulator { library, settings } => {
                for (name, value) in settings
                    .variables()
                    .into_iter()
                    .chain(self.measures.variables())
                    .chain(self.policy.iter().flat_map(Policy::variables))
                {
                    // SAFETY: there is no other thread to read the environment meanwhile.
                    unsafe { std::env::set_var(name, value) };
                }
                Ok(Hsa::open(&library)?)
            }
        }
    }
}

#[test]
fn the_gpu_is_the_one_that_the_code_is_for() {
    let [small, large, other] = ["gfx1036", "gfx1100", "gfx90a"].map(|name| name.parse().unwrap());
    assert_eq!(fittest(&[small, large], &[other, large]), large);
    assert_eq!(fittest(&[small, large], &[other]), small);
}
