//! A queue that runs one kernel at a time, and the two ways in which HSA reports that it failed.

use std::ffi::c_void;
use std::ptr::null;
use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use gcnrt_abi::dispatch::DispatchPacket;
use hsa_sys::{
    Agent, AgentInfo, Condition, Event, EventType, FenceScope, Header, PacketType, QueueType,
    Status, WaitState,
};

use super::{Gpu, Library, ask, call};
use crate::{Fault, Result, lock};

/// The faults that were reported for a whole device. It is static because a handler can never be removed.
static DEVICE_FAULTS: Mutex<Vec<(Agent, Fault)>> = Mutex::new(Vec::new());

/// The fault after which nothing may run in this process. ROCr reports only one of each kind, on whichever device,
/// so a kernel that met another would be awaited for ever.
pub fn fatal_fault() -> Option<Fault> {
    lock(&DEVICE_FAULTS).first().map(|&(_, fault)| fault)
}

/// Has memory faults recorded. Without a handler, ROCr aborts the process.
pub(super) fn watch_for_faults(library: &Library) -> Result {
    unsafe extern "C" fn record(event: *const Event, _data: *mut c_void) -> Status {
        // SAFETY: HSA passes an event, and the fields that are read belong to its type.
        let fault = unsafe {
            match (*event).kind {
                EventType::MEMORY_FAULT => ((*event).agent, Fault::Memory((*event).address)),
                EventType::HARDWARE_EXCEPTION => ((*event).agent, Fault::Reset),
                _ => return Status::ERROR,
            }
        };
        lock(&DEVICE_FAULTS).push(fault);
        Status::SUCCESS
    }
    // SAFETY: the handler needs no data.
    unsafe {
        call!(library, hsa_amd_register_system_event_handler(Some(record), std::ptr::null_mut()))
    }
}

#[derive(Debug)]
struct Signal(Arc<Library>, hsa_sys::Signal);

impl Drop for Signal {
    fn drop(&mut self) {
        // SAFETY: the signal is ours, and the queue that used it has gone.
        let _ = unsafe { call!(self.0, hsa_signal_destroy(self.1)) };
    }
}

/// Dropping it abandons the kernel that it is running.
#[derive(Debug)]
pub struct Queue {
    gpu: Arc<Gpu>,
    raw: *mut hsa_sys::Queue,
    completion: Signal,
    ticks_per_second: u64,
    /// The status that the queue's handler was given, or success.
    status: Arc<AtomicU32>,
}

// SAFETY: any thread may use an HSA queue.
unsafe impl Send for Queue {}

impl Queue {
    pub fn new(gpu: &Arc<Gpu>) -> Result<Self> {
        unsafe extern "C" fn record(
            status: Status,
            _queue: *mut hsa_sys::Queue,
            data: *mut c_void,
        ) {
            // SAFETY: this is `Queue::status`, and destroying the queue waits for its handler.
            unsafe { &*data.cast::<AtomicU32>() }.store(status.0, Ordering::Release);
        }
        let library = &gpu.library;
        let (packets, ticks_per_second) =
            (library.number(gpu.agent, AgentInfo::QUEUE_MIN_SIZE)?, library.timestamp_frequency()?);
        let status = Arc::new(AtomicU32::new(Status::SUCCESS.0));
        let (data, unknown) = (Arc::as_ptr(&status).cast_mut().cast(), u32::MAX);
        // SAFETY: the answers are a handle and an address. No list of consumers means any agent.
        unsafe {
            let completion = Signal(
                library.clone(),
                ask!(library, hsa_signal_create(0, 0, null()) -> hsa_sys::Signal)?,
            );
            let raw = ask!(
                library,
                hsa_queue_create(gpu.agent, packets, QueueType::MULTI, Some(record), data, unknown, unknown) -> *mut hsa_sys::Queue
            )?;
            Ok(Self { gpu: gpu.clone(), raw, completion, ticks_per_second, status })
        }
    }

    /// Starts a kernel, once the previous one has finished. The header and the completion signal are filled in here.
    pub fn submit(&mut self, packet: DispatchPacket) {
        let api = &self.gpu.library.api;
        let packet = DispatchPacket { completion_signal: self.completion.1.0, ..packet };
        // System scope on both sides: the kernel must see the host's writes and copies, and the host the kernel's.
        let header =
            Header::new(PacketType::KERNEL_DISPATCH, FenceScope::SYSTEM, FenceScope::SYSTEM);
        // SAFETY: the queue and the signal are ours, and so is the slot once the read index has left it. The packet
        // processor may look at the slot's first word at any time, so that word is written last and atomically.
        unsafe {
            (api.hsa_signal_store_relaxed)(self.completion.1, 1);
            let index = (api.hsa_queue_add_write_index_relaxed)(self.raw, 1);
            let size = u64::from((*self.raw).size);
            while index - (api.hsa_queue_load_read_index_scacquire)(self.raw) >= size {
                std::thread::yield_now();
            }
            let slot = (*self.raw)
                .base_address
                .cast::<DispatchPacket>()
                .add((index % size) as usize)
                .cast::<u32>();
            slot.add(1).copy_from(
                (&raw const packet).cast::<u32>().add(1),
                size_of::<DispatchPacket>() / 4 - 1,
            );
            AtomicU32::from_ptr(slot)
                .store(u32::from(header.0) | u32::from(packet.setup) << 16, Ordering::Release);
            (api.hsa_signal_store_screlease)((*self.raw).doorbell, index as i64);
        }
    }

    /// Waits for about `limit` at most, and returns whether the kernel has finished. One that fails never does.
    pub fn wait(&self, limit: Duration) -> Result<bool, Fault> {
        let ticks = (limit.as_secs_f64() * self.ticks_per_second as f64) as u64;
        let wait = self.gpu.library.api.hsa_signal_wait_scacquire;
        // SAFETY: the signal is ours.
        let finished =
            unsafe { wait(self.completion.1, Condition::LT, 1, ticks, WaitState::BLOCKED) } < 1;
        match (Status(self.status.load(Ordering::Acquire)), fatal_fault()) {
            (Status::SUCCESS, Some(fault)) if !finished => Err(fault),
            (Status::SUCCESS, _) => Ok(finished),
            (status, _) => Err(Fault::Queue(status)),
        }
    }
}

impl Drop for Queue {
    fn drop(&mut self) {
        if lock(&DEVICE_FAULTS).iter().any(|&(agent, _)| agent == self.gpu.agent) {
            // Destroying it would wait for an exception handler that ROCr has removed. It is left, with what it uses.
            return std::mem::forget((self.gpu.clone(), self.status.clone()));
        }
        // SAFETY: the queue is ours.
        let _ = unsafe { call!(self.gpu.library, hsa_queue_destroy(self.raw)) };
    }
}
