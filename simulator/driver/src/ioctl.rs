//! The requests of `/dev/kfd`.

use bytemuck::Pod;
use rustix::io::Errno;
use rustix::time::{ClockId, clock_gettime};
use simulator::isa::instruction::{PRIVATE_APERTURE, SHARED_APERTURE};
use simulator_system::process;

use crate::interpose::Caller;
use crate::uapi::{self, request::*};
use crate::{Driver, Result, topology};

/// Tells ROCr that it need not write a core file of the GPU itself.
const DUMPS_CORE: u32 = 1 << 31;

/// Reads the request's structure, lets `change` work on it, and writes it back.
fn with<T: Pod>(caller: Caller, change: impl FnOnce(&mut T) -> Result) -> Result {
    let mut request = caller.read(0);
    change(&mut request).map(|()| caller.write(0, request))
}

impl Driver {
    pub(crate) fn ioctl(&'static self, number: u8, caller: Caller) -> Result {
        if process::is_forked() {
            // Linux refuses every request on the descriptor of another process.
            return Err(Errno::BADF);
        }
        let Self { system, buffers, events, queues, images } = self;
        match number {
            GET_VERSION => caller.write(0, [1u32, 16]),
            RUNTIME_ENABLE => with(caller, |it: &mut uapi::RuntimeEnable| {
                images.follow(if it.mode & 1 == 0 { 0 } else { it.r_debug });
                it.capabilities = DUMPS_CORE;
                Ok(())
            })?,
            GET_CLOCK_COUNTERS => caller.write(0, clock_counters()),
            GET_APERTURES => self.apertures(caller),
            // The mode is settled when the simulator starts. A negative one only asks.
            SET_XNACK_MODE => match (caller.read::<i32>(0), i32::from(system.memory.xnack())) {
                (wanted, mode) if wanted < 0 || wanted.min(1) == mode => caller.write(0, mode),
                _ => return Err(Errno::PERM),
            },

            AVAILABLE_MEMORY => caller.write(0, buffers.available()),
            ALLOCATE => with(caller, |it| buffers.allocate(it))?,
            FREE => buffers.free(caller.read(0))?,
            MAP | UNMAP => with(caller, |it: &mut uapi::MapMemory| {
                let mut devices = 0;
                for index in 0..it.count {
                    devices |= 1 << self.device(caller.follow(it.gpu_ids).read(index))?;
                }
                it.done = it.count;
                buffers.grant(
                    it.handle,
                    |old| if number == MAP { old | devices } else { old & !devices },
                )
            })?,
            SHARED_RANGE if system.memory.xnack() => describe_shared_range(caller),

            CREATE_EVENT => with(caller, |it| events.create(it, buffers, &system.memory))?,
            DESTROY_EVENT => events.destroy(caller.read(0))?,
            SET_EVENT => events.set(caller.read(0))?,
            RESET_EVENT => events.reset(caller.read(0))?,
            WAIT_EVENTS => with(caller, |it: &mut uapi::WaitEvents| {
                let list = caller.follow(it.events);
                let mut waited = Vec::from_iter((0..it.count).map(|index| list.read(index)));
                it.result = (!events.wait(&mut waited, it.for_all != 0, it.milliseconds)?).into();
                (0..).zip(waited).for_each(|(index, event)| list.write(index, event));
                Ok(())
            })?,

            CREATE_QUEUE => with(caller, |it| queues.create(self, it))?,
            UPDATE_QUEUE => queues.update(&caller.read(0))?,
            DESTROY_QUEUE => queues.destroy(caller.read(0))?,

            // The simulator has its own stacks and trap handler, and no caches, tiles or masks to set.
            ACQUIRE_VM | SET_MEMORY_POLICY | SET_SCRATCH_BACKING | SET_TRAP_HANDLER
            | SET_CU_MASK | GET_TILE_CONFIG => {}
            _ => return Err(Errno::NOTTY),
        }
        Ok(())
    }

    fn apertures(&self, caller: Caller) {
        let mut request: uapi::GetApertures = caller.read(0);
        let count = self.system.devices.len() as u32;
        let aperture = |base: u64| [base, base + u64::from(u32::MAX)];
        for device in 0..count.min(request.count) {
            let apertures = uapi::Apertures {
                lds: aperture(SHARED_APERTURE),
                scratch: aperture(PRIVATE_APERTURE),
                memory: [0x1_0000, (1 << 47) - 1],
                gpu_id: topology::gpu_id(device as usize),
                padding: 0,
            };
            caller.follow(request.list).write(device, apertures);
        }
        request.count = count;
        caller.write(0, request);
    }
}

fn clock_counters() -> uapi::ClockCounters {
    const NANOSECONDS: u64 = 1_000_000_000;
    let now = clock_gettime(ClockId::Boottime);
    let now = now.tv_sec as u64 * NANOSECONDS + now.tv_nsec as u64;
    uapi::ClockCounters {
        gpu: simulator::clock(),
        cpu: now,
        system: now,
        system_frequency: NANOSECONDS,
    }
}

/// With XNACK every GPU reaches all of the process's memory, which never moves. So advice about a range changes
/// nothing, and every range has the same attributes.
fn describe_shared_range(caller: Caller) {
    const ASKS: u32 = 1;
    let (request, list) =
        (caller.read::<uapi::SharedRange>(0), caller.after::<uapi::SharedRange>());
    for index in (0..request.attributes).filter(|_| request.operation == ASKS) {
        let (nowhere, may_access, coherent_with_host) = (u32::MAX, 2, 3);
        let answer = match list.read::<[u32; 2]>(index) {
            [place @ (0 | 1), _] => [place, nowhere],
            [2..=4, gpu_id] => [may_access, gpu_id],
            [set_flags @ 5, _] => [set_flags, coherent_with_host],
            [clear_flags @ 6, _] => [clear_flags, !coherent_with_host],
            [other, _] => [other, 0],
        };
        list.write(index, answer);
    }
}
