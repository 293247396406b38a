//! Launches a kernel and waits for it.

use std::sync::atomic::Ordering;
use std::time::{Duration, Instant};

use gcnrt_abi::descriptor::KernelDescriptor;
use gcnrt_abi::dispatch::DispatchPacket;
use gcnrt_abi::environment::{KernelEnvironment, LaunchEnvironment};

use crate::argument::pack;
use crate::hsa::{DeviceMemory, HostMemory, Queue};
use crate::layout::put;
use crate::{Argument, Buffer, Error, Fault, Launch, Module, Plan, Result, lock};

/// The longest sleep between looks for a fault, and between looks for a host call. Neither wakes the host.
const FAULT_INTERVAL: Duration = Duration::from_millis(10);
const HOST_CALL_INTERVAL: Duration = Duration::from_millis(1);

/// A kernel of a [`Module`].
#[derive(Clone, Copy, Debug)]
pub struct Kernel<'a> {
    module: &'a Module,
    info: &'a code_object::Kernel,
    object: u64,
}

/// The device memory of a reduction across teams. Each launch has its own, so that launches may overlap.
struct Reduction {
    launch_environment: Buffer<u8>,
    _slots: DeviceMemory,
}

impl<'a> Kernel<'a> {
    pub(crate) fn new(module: &'a Module, info: &'a code_object::Kernel) -> Result<Self> {
        let object = module.executable.kernel_object(&format!(
            "{}{}",
            info.name,
            KernelDescriptor::SUFFIX
        ))?;
        Ok(Self { module, info, object })
    }

    /// What the image says about it.
    pub fn info(&self) -> &'a code_object::Kernel {
        self.info
    }

    /// Runs it, serving its host calls, and returns once it has finished or been abandoned.
    ///
    /// The launch is [planned](Plan::new) and the arguments are checked before anything is dispatched. An OpenMP
    /// kernel's launch environment, which is its first parameter or since LLVM 23 its last, is supplied here and is not among `arguments`.
    pub fn launch(&self, launch: &Launch, arguments: &[Argument]) -> Result {
        let Module { device, config, poisoned, .. } = self.module;
        if poisoned.load(Ordering::Relaxed) {
            return Err(Error::Poisoned);
        }
        let plan = Plan::new(self.info, device.target().processor, launch, config)?;
        let reduction = self
            .info
            .environment
            .map_or(Ok(None), |environment| self.reduction(&environment, &plan))?;
        let address = reduction
            .as_ref()
            .map_or(LaunchEnvironment::ABSENT, |reduction| reduction.launch_environment.address());
        let arguments = pack(
            self.info,
            &device.gpu,
            &plan,
            self.info.environment.and(Some((address, &self.module.release.launch))),
            arguments,
        )
        .map_err(|problem| Error::Arguments { kernel: self.info.name.clone(), problem })?;
        let arguments = HostMemory::kernarg(&device.gpu, &arguments)?;

        device.with_queue(|queue| {
            queue.submit(DispatchPacket {
                setup: plan.dimensions(),
                workgroup_size: plan.threads,
                grid_size: plan.grid(),
                private_segment_size: plan.stack_bytes,
                group_segment_size: plan.lds_bytes,
                kernel_object: self.object,
                kernarg_address: arguments.address(),
                ..DispatchPacket::default()
            });
            let outcome = self.wait(queue, launch.time_limit.or(config.time_limit));
            self.module.server.as_ref().map(|server| lock(server).flush());
            outcome.map_err(|fault| {
                poisoned.store(true, Ordering::Relaxed);
                Error::Kernel { kernel: self.info.name.clone(), fault }
            })
        })
    }

    fn reduction(&self, environment: &KernelEnvironment, plan: &Plan) -> Result<Option<Reduction>> {
        let release = self.module.release;
        let slots = match release.has_slot_for_each_team {
            true => plan.teams.into_iter().map(|count| count as usize).product(),
            false => environment.reduction_slots.max(0) as usize,
        };
        let bytes = environment.reduction_slot_bytes.max(0) as usize * slots;
        if bytes == 0 {
            return Ok(None);
        }
        let slots = DeviceMemory::new(&self.module.device.gpu, bytes)?;
        let mut fresh = vec![0; release.launch.bytes];
        put(&mut fresh, release.launch.reduction_buffer, slots.address());
        Ok(Some(Reduction {
            launch_environment: self.module.device.upload(&fresh)?,
            _slots: slots,
        }))
    }

    fn wait(&self, queue: &Queue, time_limit: Option<Duration>) -> Result<(), Fault> {
        let started = Instant::now();
        let mut last_call = started;
        loop {
            // Host calls come in bursts, so the sleep grows with the time since the last one.
            let sleep = match &self.module.server {
                None => FAULT_INTERVAL,
                Some(server) => {
                    if lock(server).poll()? {
                        last_call = Instant::now();
                    }
                    (last_call.elapsed() / 4).min(HOST_CALL_INTERVAL)
                }
            };
            if queue.wait(sleep)? {
                // A call whose answer the kernel did not wait for may still be in the port.
                return self
                    .module
                    .server
                    .as_ref()
                    .map_or(Ok(()), |server| lock(server).poll().map(drop));
            }
            if let Some(limit) = time_limit.filter(|&limit| started.elapsed() > limit) {
                return Err(Fault::TimedOut(limit));
            }
        }
    }
}
