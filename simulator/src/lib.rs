//! Executes AMD GPU machine code on the host.
//!
//! A [`Device`] loads linked code objects into a [`Memory`] that it shares with the host, and runs
//! the kernels that AQL dispatch packets name. It knows neither HSA nor OpenMP. `docs/simulator.md`
//! says what is modelled and what is not.
//!
//! ```
//! use gcnrt_abi::processor::Processor;
//! use simulator::{Config, Device, Dispatch, Memory};
//! # let folder = tempfile::tempdir()?;
//! # let (source, path) = (folder.path().join("answer.c"), folder.path().join("answer"));
//! # std::fs::write(&source, "[[clang::amdgpu_kernel]] void answer(char *out) { *out = 42; }")?;
//! # let mut clang = toolchain::Llvm::find()?.command("clang")?;
//! # clang.args(["--target=amdgcn-amd-amdhsa", "-mcpu=gfx90a", "-nogpulib", "-O2", "-o"]);
//! # toolchain::process::run(clang.arg(&path).arg(source))?;
//!
//! let memory = Memory::discrete();
//! let gfx90a = Processor::from_name("gfx90a").unwrap();
//! let device = Device::new(memory.clone(), Config::new(gfx90a))?;
//! // It holds the kernel `void answer(char *out) { *out = 42; }`.
//! let image = device.load(&std::fs::read(path)?)?;
//!
//! let out = memory.allocate_device(1)?;
//! let arguments = memory.allocate_host(8)?;
//! memory.write(arguments, &out.to_le_bytes())?;
//!
//! // One group of one work-item, with no stack and no LDS.
//! let packet = memory.allocate_host(64)?;
//! memory.write(packet + 4, &[1, 0, 1, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1])?;
//! memory.write(packet + 32, &image.symbol("answer.kd").unwrap().address.to_le_bytes())?;
//! memory.write(packet + 40, &arguments.to_le_bytes())?;
//! let report = device.dispatch(&Dispatch { packet, ..Dispatch::default() })?;
//!
//! let mut answer = [0];
//! memory.read(out, &mut answer)?;
//! assert_eq!((answer, report.counts.memory_operations), ([42], 2));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! # Code map
//!
//! This crate runs a dispatch to its end, and words what came of it. The parts beneath it are crates too.
//!
//! | Crate | Job | Knows |
//! |---|---|---|
//! | [`isa`] | Opcodes, decoding, and what each operation computes | |
//! | [`machine`] | Memory, waves and compute units. It can be stepped, stopped and resumed | `isa` |
//! | [`check`] | Listens to the machine for races and other faults that a plain run hides | Both |
//! | [`timing`] | Listens for traffic, and estimates a launch's time on a real card | The first two |
//!
//! [`Counters`] and the profiler listen to the machine in the same way.

mod counters;
mod device;
mod fault;
mod listing;
mod profile;
mod report;
mod run;

pub use {
    simulator_check as check, simulator_isa as isa, simulator_machine as machine,
    simulator_timing as timing,
};

pub use check::{Diagnosis, Finding, Gap, Place, Scope};
pub use counters::Counters;
pub use device::{Config, Device, Dispatch, NotSimulated};
pub use fault::{Fault, FaultKind};
pub use isa::instruction::Access;
pub use listing::{Disagreement, check_listing};
pub use machine::{
    Allocation, AllocationKind, CLOCK_FREQUENCY, Counts, Image, LoadError, Location, Memory,
    MemoryError, Site, SourceLine, Symbol, SymbolKind, clock,
};
pub use report::{Measured, ProfileEntry, Report};
pub use run::{STANDSTILL, Supervisor};
