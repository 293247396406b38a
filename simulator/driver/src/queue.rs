//! Queues, as the GPU's firmware serves them. Their indices and signals are ROCr's structures in memory.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::fs::File;
use std::os::fd::AsFd;
use std::os::unix::fs::FileExt;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::{Arc, Mutex};
use std::thread::JoinHandle;

use gcnrt_abi::dispatch::DispatchPacket;
use hsa_sys::Status;
use rustix::fs::fstat;
use rustix::io::Errno;
use simulator::{Dispatch, Memory};
use simulator_system::packets::{self, PACKET_BYTES, nap};
use simulator_system::{Failure, Route, lock, process};

use crate::uapi::{CreateQueue, UpdateQueue};
use crate::{Driver, Result, sparse_file, topology};

const AQL: u32 = 2;

/// Each device has so many doorbells of 8 bytes. They follow those of the devices before it, and a first set's room
/// that serves as every device's registers.
const DOORBELLS: u32 = 1024;
const NOT_RUNG: [u8; 8] = [u8::MAX; 8];

// Offsets in `amd_queue_t`.
const READ_INDEX: u64 = 128;
pub const PROPERTIES: u64 = 180;
const IS_PROFILED: u64 = 1 << 3;

// Offsets in `amd_signal_t`.
const VALUE: u64 = 8;
const MAILBOX: u64 = 16;
const EVENT: u64 = 24;
const START_TIME: u64 = 32;
const END_TIME: u64 = 40;

// Offsets in the area where a queue's waves are saved.
const EXCEPTIONS: u64 = 24;
const EXCEPTION_EVENT: u64 = 32;

type Entry = (Arc<Flags>, JoinHandle<()>);

pub struct Queues {
    /// It stands in for `/dev/kfd`, from which ROCr maps the doorbells.
    pub doorbells: File,
    queues: Mutex<BTreeMap<u32, Entry>>,
}

struct Flags {
    device: usize,
    stopped: AtomicBool,
    suspended: AtomicBool,
}

impl Queues {
    pub fn new() -> std::io::Result<Self> {
        let bytes = u64::from((1 + simulator_settings::Settings::MAX_DEVICES) * DOORBELLS * 8);
        Ok(Self { doorbells: sparse_file("kfd", bytes)?, queues: Mutex::default() })
    }

    pub fn is_kfd(&self, file: impl AsFd) -> bool {
        let identity = |it: rustix::fs::Stat| (it.st_dev, it.st_ino);
        fstat(file).map(identity) == fstat(&self.doorbells).map(identity)
    }

    pub fn create(&self, driver: &'static Driver, request: &mut CreateQueue) -> Result {
        if request.kind != AQL || u64::from(request.ring_bytes) < PACKET_BYTES {
            return Err(Errno::INVAL);
        }
        let device = driver.device(request.gpu_id)?;
        let mut queues = lock(&self.queues);
        let first = (1 + device as u32) * DOORBELLS;
        request.id =
            (first..first + DOORBELLS).find(|id| !queues.contains_key(id)).ok_or(Errno::NOMEM)?;
        request.doorbell_offset = 8 * u64::from(request.id);
        self.doorbells.write_all_at(&NOT_RUNG, request.doorbell_offset).map_err(|_| Errno::IO)?;

        let flags = Arc::new(Flags { device, stopped: false.into(), suspended: false.into() });
        let queue =
            Queue { driver, request: *request, flags: flags.clone(), was_rung: false.into() };
        let thread =
            process::spawn("kfd queue", move || queue.serve()).map_err(|_| Errno::NOMEM)?;
        queues.insert(request.id, (flags, thread));
        Ok(())
    }

    pub fn update(&self, request: &UpdateQueue) -> Result {
        let queues = lock(&self.queues);
        queues
            .get(&request.id)
            .ok_or(Errno::INVAL)?
            .0
            .suspended
            .store(request.percentage == 0, SeqCst);
        Ok(())
    }

    /// Abandons the running kernel, and returns once that can no longer touch memory.
    pub fn destroy(&self, id: u32) -> Result {
        let (flags, thread) = lock(&self.queues).remove(&id).ok_or(Errno::INVAL)?;
        flags.stopped.store(true, SeqCst);
        thread.join().map_err(|_| Errno::IO)
    }

    fn stop_all(&self, device: usize) {
        let queues = lock(&self.queues);
        queues
            .values()
            .filter(|it| it.0.device == device)
            .for_each(|it| it.0.stopped.store(true, SeqCst));
    }
}

pub struct Queue {
    driver: &'static Driver,
    request: CreateQueue,
    flags: Arc<Flags>,
    was_rung: Cell<bool>,
}

impl Queue {
    pub fn memory(&self) -> &Memory {
        &self.driver.system.memory
    }

    /// The address of its `amd_queue_t`.
    pub fn address(&self) -> u64 {
        self.request.read_index - READ_INDEX
    }

    /// Changes a signal's value, and wakes whoever waits for it.
    pub fn signal(&self, signal: u64, new: impl Fn(u64) -> u64) -> Result<(), Failure> {
        // The host may destroy the signal as soon as it sees the value.
        let memory = self.memory();
        let (mailbox, event) = (memory.load(signal + MAILBOX, 8)?, memory.load(signal + EVENT, 4)?);
        memory.update(signal + VALUE, true, new)?;
        if mailbox != 0 {
            _ = self.driver.events.set(event as u32);
        }
        Ok(())
    }

    fn serve(&self) {
        let Err(failure) = packets::serve(self, self.memory()) else { return };
        // What fails after the queue was stopped is of no interest.
        if packets::Queue::is_stopped(self) {
            return;
        }
        simulator_system::report(&failure);
        let told = match failure.route() {
            Route::MemoryFault(address) => {
                self.driver.queues.stop_all(self.flags.device);
                self.driver.events.memory_fault(topology::gpu_id(self.flags.device), address);
                Some(())
            }
            Route::Queue(status) => exception(status).and_then(|code| self.raise(code)),
        };
        // What only a simulator can see has no way through ROCr.
        told.unwrap_or_else(|| process::exit(process::FAILED));
    }

    fn raise(&self, exception: u32) -> Option<()> {
        let (memory, area) = (self.memory(), self.request.save_area);
        memory
            .update(memory.load(area + EXCEPTIONS, 8).ok()?, true, |all| all | 1 << (exception - 1))
            .ok()?;
        // A client that only polls has no event.
        _ = self.driver.events.set(memory.load(area + EXCEPTION_EVENT, 4).ok()? as u32);
        Some(())
    }

    fn is_announced(&self, index: u64) -> Result<bool, Failure> {
        if !self.was_rung.get() {
            let mut doorbell = NOT_RUNG;
            _ = self.driver.queues.doorbells.read_at(&mut doorbell, self.request.doorbell_offset);
            self.was_rung.set(doorbell != NOT_RUNG);
        }
        Ok(self.was_rung.get()
            && !self.flags.suspended.load(SeqCst)
            && index < self.memory().load(self.request.write_index, 8)?)
    }
}

/// The driver's code for the exception that ROCr turns into `status`.
fn exception(status: Status) -> Option<u32> {
    Some(match status {
        Status::EXCEPTION => 1,
        Status::ILLEGAL_INSTRUCTION => 4,
        Status::MEMORY_APERTURE_VIOLATION => 6,
        Status::INVALID_ALLOCATION => 17,
        Status::INVALID_CODE_OBJECT => 18,
        Status::INVALID_PACKET_FORMAT => 20,
        Status::INVALID_ARGUMENT => 21,
        _ => return None,
    })
}

impl packets::Queue for Queue {
    type Error = Failure;

    fn is_stopped(&self) -> bool {
        self.flags.stopped.load(SeqCst)
    }

    fn next(&self, index: u64) -> Result<Option<u64>, Failure> {
        let mut naps = 0u32;
        while !self.is_stopped() {
            if self.is_announced(index)? {
                return Ok(Some(
                    self.request.ring + index * PACKET_BYTES % u64::from(self.request.ring_bytes),
                ));
            }
            naps = naps.saturating_add(1);
            nap(naps / 4);
        }
        Ok(None)
    }

    fn reserved_fields_are_set(&self) -> Result<(), Failure> {
        Ok(())
    }

    fn dispatch(&self, id: u64, address: u64, packet: &DispatchPacket) -> Result<(), Failure> {
        let (Driver { system, images, .. }, device) = (self.driver, self.flags.device);
        let (_fetched, is_rocrs) = images.fetch(&system.devices[device], packet.kernel_object);
        let dispatch = Dispatch {
            packet: address,
            queue: self.address(),
            id,
            cancel: Some(&self.flags.stopped),
        };
        let launch = system.devices[device].launch(&dispatch)?;
        // ROCr ends the process as it refuses, so the reason comes first.
        let refusal = Failure::of_scratch_pool(&launch).inspect(|it| simulator_system::report(it));
        if !self.obtain_scratch(&launch)? {
            self.flags.stopped.store(true, SeqCst);
            return Ok(());
        } else if refusal.is_some() {
            // It had room only because this device is smaller than the card.
            process::exit(process::FAILED);
        }
        system.run(device, &dispatch, !is_rocrs)?;
        self.release_scratch()
    }

    fn invalidate_caches(&self) {
        self.driver.images.invalidate(self.flags.device);
    }

    fn load(&self, signal: u64) -> Result<i64, Failure> {
        Ok(self.memory().load(signal.wrapping_add(VALUE), 8)? as i64)
    }

    fn pause(&self, _signal: u64, count: u32) {
        nap(count / 4);
    }

    fn retire(&self, index: u64, signal: u64, started: u64) -> Result<(), Failure> {
        let memory = self.memory();
        let is_profiled = memory.load(self.address() + PROPERTIES, 4)? & IS_PROFILED != 0;
        memory.update(self.request.read_index, true, |_| index + 1)?;
        if signal == 0 {
            return Ok(());
        }
        // The signal is read first, so that the sums below cannot overflow.
        self.load(signal)?;
        if is_profiled {
            memory.update(signal + START_TIME, true, |_| started)?;
            memory.update(signal + END_TIME, true, |_| simulator::clock())?;
        }
        self.signal(signal, |value| value.wrapping_sub(1))
    }
}
