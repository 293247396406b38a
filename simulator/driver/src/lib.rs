//! The simulator as the `amdgpu` kernel driver, inside the process.
//!
//! Preloaded, it serves `/dev/kfd`, the render nodes and their topology to AMD's own ROCr, which then sees the GPUs that
//! `simulator-settings` describes. It needs no privilege, and never opens a real device. It has no DMA engines and no
//! images, so ROCr must be told to copy with kernels:
//!
//! ```sh
//! LD_PRELOAD=libgcnrt_kfd.so HSA_ENABLE_SDMA=0 HSA_DISABLE_IMAGE=1 rocminfo
//! ```
//!
//! | Module | Stands in for |
//! |---|---|
//! | `interpose` | The C library's and libdrm's ways to the driver. Only this follows the caller's pointers |
//! | `topology` | `/sys/devices/virtual/kfd` |
//! | `ioctl`, `uapi` | The requests of `/dev/kfd`, and their structures |
//! | `buffers` | Memory, and the GPUs' page tables |
//! | `events` | Interrupts, and sleeping until one comes |
//! | `queue`, `scratch` | The firmware that serves a queue |
//! | `images` | The instruction cache, and what a debugger knows of the code in it |

mod buffers;
mod events;
mod images;
mod interpose;
mod ioctl;
mod queue;
mod scratch;
mod topology;
mod uapi;

use std::fs::File;
use std::sync::{LazyLock, OnceLock};

use rustix::fs::{MemfdFlags, memfd_create};
use rustix::io::Errno;
use simulator_system::{System, process};

/// An error is what the request leaves in `errno`.
type Result<T = (), E = Errno> = std::result::Result<T, E>;

/// All that the driver keeps for this process.
struct Driver {
    system: System,
    buffers: buffers::Buffers,
    events: events::Events,
    queues: queue::Queues,
    images: images::Images,
}

/// It starts when somebody first asks for it, so a process that uses no GPU pays nothing.
static DRIVER: LazyLock<&Driver> = LazyLock::new(|| {
    let started = Driver::start().unwrap_or_else(|error| {
        process::fail(process::USAGE, format_args!("the simulated driver cannot start: {error}"))
    });
    STARTED.get_or_init(|| started)
});
static STARTED: OnceLock<Driver> = OnceLock::new();

impl Driver {
    fn start() -> std::io::Result<Self> {
        // SAFETY: the addresses come from ROCr and from its client's kernels, so the client answers for them.
        // ROCr itself applies `ROCR_VISIBLE_DEVICES`.
        let system = unsafe { System::start(|devices| devices) };
        for device in &system.devices {
            device.gpu().on_interrupt(|| DRIVER.events.interrupt(&DRIVER.system.memory));
        }
        Ok(Self {
            buffers: buffers::Buffers::new(system.memory.clone())?,
            events: Default::default(),
            queues: queue::Queues::new()?,
            images: Default::default(),
            system,
        })
    }

    /// The place in the system's devices of the one that the driver's clients call `gpu_id`.
    fn device(&self, gpu_id: u32) -> Result<usize> {
        (0..self.system.devices.len())
            .find(|&it| topology::gpu_id(it) == gpu_id)
            .ok_or(Errno::INVAL)
    }
}

/// A file of zeros that is only in memory, and takes none until it is written.
fn sparse_file(name: &str, bytes: u64) -> std::io::Result<File> {
    let file = File::from(memfd_create(name, MemfdFlags::CLOEXEC)?);
    file.set_len(bytes)?;
    Ok(file)
}
