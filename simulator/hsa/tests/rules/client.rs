//! A client of the library that checks nothing itself, and frees nothing.

use std::ffi::c_void;
use std::ptr::{NonNull, null, null_mut, with_exposed_provenance_mut};
use std::sync::LazyLock;
use std::sync::atomic::{AtomicU16, AtomicU32, Ordering};

use gcnrt_abi::dispatch::DispatchPacket;
use hsa_sys::*;
use simulator_settings::Settings;

pub static CLIENT: LazyLock<Client> = LazyLock::new(Client::open);

pub struct Client {
    api: Api,
    pub cpu: Agent,
    pub gpus: Vec<Agent>,
}

/// What hands a written packet over to its queue.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Step {
    Header,
    Doorbell,
}

/// Uses static LDS, dynamic LDS and the implicit arguments.
const KERNEL: &str = "
[[clang::loader_uninitialized]] static volatile __attribute__((address_space(3))) int fixed[16];
extern volatile __attribute__((address_space(3))) int dynamic[];
__attribute__((amdgpu_kernel, amdgpu_flat_work_group_size(1, 64))) void kernel(int *out) {
  if (__builtin_amdgcn_workitem_id_x() + __builtin_amdgcn_workgroup_id_x() == 0)
    *out = fixed[*(int *)__builtin_amdgcn_implicitarg_ptr()] = dynamic[3] = 1;
}";

unsafe extern "C" fn push<T>(item: T, items: *mut c_void) -> Status {
    // SAFETY: each caller passes a vector.
    unsafe { (*items.cast::<Vec<T>>()).push(item) };
    Status::SUCCESS
}

fn pointer(address: u64) -> *mut c_void {
    with_exposed_provenance_mut(address as usize)
}

fn ok(status: Status) -> Result<(), Status> {
    if status == Status::SUCCESS { Ok(()) } else { Err(status) }
}

impl Client {
    fn open() -> Self {
        let path = toolchain::Workspace::here().simulator().unwrap();
        let mut agents = Vec::<Agent>::new();
        // SAFETY: every test begins by waiting for this, so no other thread reads the environment. The library is
        // never unloaded.
        let api = unsafe {
            for (name, value) in (Settings { devices: 2, ..Settings::default() }).variables() {
                std::env::set_var(name, value);
            }
            let library = libloading::Library::new(path).unwrap();
            let api = Api::resolve(|name| {
                NonNull::new(*library.get::<*mut c_void>(name.as_bytes()).ok()?)
            })
            .unwrap();
            ok((api.hsa_init)()).unwrap();
            ok((api.hsa_iterate_agents)(Some(push::<Agent>), (&raw mut agents).cast())).unwrap();
            api
        };
        Self { api, cpu: agents.remove(0), gpus: agents }
    }

    /// Allocates from the first of the agent's pools that has all of `flags`.
    pub fn allocate(&self, owner: Agent, flags: u32, bytes: usize) -> Result<u64, Status> {
        let (mut pools, mut start) = (Vec::<Pool>::new(), null_mut());
        // SAFETY: each pointer is to a variable of the right type.
        unsafe {
            ok((self.api.hsa_amd_agent_iterate_memory_pools)(
                owner,
                Some(push::<Pool>),
                (&raw mut pools).cast(),
            ))?;
            let suits = |&pool: &Pool| {
                let mut has = 0u32;
                ok((self.api.hsa_amd_memory_pool_get_info)(
                    pool,
                    PoolInfo::GLOBAL_FLAGS,
                    (&raw mut has).cast(),
                ))
                .unwrap();
                has & flags == flags
            };
            ok((self.api.hsa_amd_memory_pool_allocate)(
                pools.into_iter().find(suits).unwrap(),
                bytes,
                0,
                &mut start,
            ))?;
        }
        Ok(start.expose_provenance() as u64)
    }

    pub fn grant(&self, device: usize, address: u64) -> Status {
        // SAFETY: there is one agent.
        unsafe {
            (self.api.hsa_amd_agents_allow_access)(1, &self.gpus[device], null(), pointer(address))
        }
    }

    pub fn copy(&self, to: u64, from: u64, bytes: usize) -> Status {
        // SAFETY: the library checks its own memory, and the tests pass no other as `to`.
        unsafe { (self.api.hsa_memory_copy)(pointer(to), pointer(from), bytes) }
    }

    /// Has the first device copy.
    pub fn copy_on_device(&self, to: u64, from: u64, bytes: usize) -> Status {
        let (gpu, copy) = (self.gpus[0], self.api.hsa_amd_memory_async_copy);
        // SAFETY: the library checks both ranges.
        unsafe { copy(pointer(to), gpu, pointer(from), gpu, bytes, 0, null(), self.signal()) }
    }

    fn signal(&self) -> Signal {
        let mut signal = Signal(0);
        // SAFETY: no consumers are listed.
        ok(unsafe { (self.api.hsa_signal_create)(1, 0, null(), &mut signal) }).unwrap();
        signal
    }

    /// Loads [`KERNEL`] on the first device, and returns its kernel object.
    pub fn load(&self, target: &str, freeze: bool) -> Result<u64, Status> {
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join("kernel.c"), KERNEL).unwrap();
        let mut clang = toolchain::Llvm::find().unwrap().command("clang").unwrap();
        clang.args([
            "--target=amdgcn-amd-amdhsa",
            &format!("-mcpu={target}"),
            "-nogpulib",
            "-O2",
            "kernel.c",
        ]);
        toolchain::process::run(clang.current_dir(&folder)).unwrap();
        let image = std::fs::read(folder.path().join("a.out")).unwrap();

        let (api, gpu) = (&self.api, &self.gpus[0]);
        let (mut reader, mut executable, mut symbol, mut object) =
            (Reader(0), Executable(0), Symbol(0), 0u64);
        // SAFETY: each pointer is to a variable of the right type, or null where that is allowed.
        unsafe {
            ok((api.hsa_code_object_reader_create_from_memory)(
                image.as_ptr().cast(),
                image.len(),
                &mut reader,
            ))?;
            ok((api.hsa_executable_create_alt)(
                Profile::BASE,
                RoundingMode::DEFAULT,
                null(),
                &mut executable,
            ))?;
            ok((api.hsa_executable_load_agent_code_object)(
                executable,
                *gpu,
                reader,
                null(),
                null_mut(),
            ))?;
            if freeze {
                ok((api.hsa_executable_freeze)(executable, null()))?;
            }
            ok((api.hsa_executable_get_symbol_by_name)(
                executable,
                c"kernel.kd".as_ptr(),
                gpu,
                &mut symbol,
            ))?;
            ok((api.hsa_executable_symbol_get_info)(
                symbol,
                SymbolInfo::KERNEL_OBJECT,
                (&raw mut object).cast(),
            ))?;
        }
        Ok(object)
    }

    /// Submits a packet to a new queue, and returns success once it completes or else what the queue reports.
    /// It checks that nothing happens before the `late` step, for which it waits a while.
    pub fn dispatch(&self, device: usize, packet: DispatchPacket, late: Option<Step>) -> Status {
        unsafe extern "C" fn record(status: Status, _queue: *mut Queue, data: *mut c_void) {
            // SAFETY: the variable below outlives the queue.
            unsafe { &*data.cast::<AtomicU32>() }.store(status.0, Ordering::SeqCst);
        }
        let (api, done, status, mut queue) =
            (&self.api, self.signal(), AtomicU32::new(0), null_mut());
        // SAFETY: the first slot is ours, and the queue does not look at it before both steps.
        unsafe {
            let data = status.as_ptr().cast();
            ok((api.hsa_queue_create)(
                self.gpus[device],
                64,
                QueueType::SINGLE,
                Some(record),
                data,
                0,
                0,
                &mut queue,
            ))
            .unwrap();
            let index = (api.hsa_queue_add_write_index_relaxed)(queue, 1);
            let slot = (*queue).base_address.cast::<DispatchPacket>();
            let header = Header::EMPTY.0;
            slot.write(DispatchPacket { header, completion_signal: done.0, ..packet });
            let take = |step| match step {
                Step::Header => {
                    AtomicU16::from_ptr(slot.cast()).store(packet.header, Ordering::Release)
                }
                Step::Doorbell => (api.hsa_signal_store_screlease)((*queue).doorbell, index as i64),
            };
            let waiting = |ticks| {
                let wait = api.hsa_signal_wait_scacquire;
                wait(done, Condition::EQ, 0, ticks, WaitState::BLOCKED) != 0
                    && status.load(Ordering::SeqCst) == 0
            };
            [Step::Header, Step::Doorbell]
                .into_iter()
                .filter(|&it| Some(it) != late)
                .for_each(take);
            if let Some(step) = late {
                assert!(waiting(20_000_000), "the queue did not wait for the {step:?}");
                take(step);
            }
            while waiting(100_000) {}
            ok((api.hsa_queue_destroy)(queue)).unwrap();
        }
        Status(status.into_inner())
    }
}
