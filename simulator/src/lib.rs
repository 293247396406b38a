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
//! let memory = Memory::new(false);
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
//! | Module | Job |
//! |---|---|
//! | `memory`, `image` | Allocations and their bounds; loading, symbols and source lines |
//! | `decode` | From each generation's encodings to `instruction`, which knows no generation |
//! | `meaning` | What each arithmetic operation does to one lane, and its compiled forms |
//! | `execute` | Runs one wave, and notices when it only polls |
//! | `engine` | Starts workgroups, and shares host threads among those that are resident |
//! | `check` | Watches each instruction for races and other faults that a plain run hides |

mod check;
mod decode;
mod device;
mod engine;
mod execute;
mod fault;
mod image;
mod instruction;
mod listing;
mod meaning;
mod memory;
mod report;

pub use check::{Finding, Gap, Place, Scope};
pub use device::{CLOCK_FREQUENCY, Config, Device, Dispatch, NotSimulated, clock};
pub use fault::{Access, Fault, FaultKind, Site};
pub use image::{Image, LoadError, Location, SourceLine, Symbol, SymbolKind};
pub use listing::{Disagreement, check_listing};
pub use memory::{Allocation, AllocationKind, Memory, MemoryError};
pub use report::{Counts, ProfileEntry, Report};
