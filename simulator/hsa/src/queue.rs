//! Queues. Each has a thread that takes its packets in order, so kernels of different queues run at once.

use std::ops::RangeInclusive;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{Arc, Mutex};
use std::thread::JoinHandle;
use std::time::Duration;

use gcnrt_abi::dispatch::DispatchPacket;
use hsa_sys::{QueueType, Status};
use simulator::Dispatch;
use simulator_system::packets;

use crate::fault::{Failure, QueueErrorHandler};
use crate::refusal::{Refusal, Result};
use crate::ring::Ring;
use crate::runtime::Runtime;
use crate::signal::{Signal, Test};
use crate::{lock, process};

/// The packets that a queue may hold. A smaller request is raised, as HSA allows.
pub const QUEUE_SIZES: RangeInclusive<u32> = 64..=1 << 17;

/// How often a queue that waits in a barrier looks whether it may go on, other than when its first signal becomes zero.
const PATIENCE: Duration = Duration::from_millis(5);

pub struct Queue {
    pub device: usize,
    pub on_error: Option<QueueErrorHandler>,
    ring: Ring,
    doorbell: Arc<Signal>,
    doorbell_handle: u64,
    write_index: AtomicU64,
    read_index: AtomicU64,
    stopped: AtomicBool,
    thread: Mutex<Option<JoinHandle<()>>>,
}

impl Runtime {
    /// Returns the address of the new queue's `hsa_queue_t`, which is its handle.
    pub fn create_queue(
        self: &Arc<Self>,
        device: usize,
        packets: u32,
        kind: QueueType,
        on_error: Option<QueueErrorHandler>,
    ) -> Result<u64> {
        if !packets.is_power_of_two() || packets > *QUEUE_SIZES.end() {
            return Err(Status::INVALID_ARGUMENT.into());
        }
        kind.name().ok_or(Status::INVALID_QUEUE_CREATION)?;
        let doorbell = self.add_signal(Signal::doorbell);
        let doorbell_handle = doorbell.handle();
        let packets = packets.max(*QUEUE_SIZES.start());
        let queue = Arc::new(Queue {
            device,
            on_error,
            ring: Ring::new(self.memory.clone(), packets, kind, hsa_sys::Signal(doorbell_handle))?,
            doorbell,
            doorbell_handle,
            write_index: AtomicU64::new(0),
            read_index: AtomicU64::new(0),
            stopped: AtomicBool::new(false),
            thread: Mutex::default(),
        });
        let (runtime, served) = (self.clone(), queue.clone());
        let serve = move || {
            // What fails after the queue was halted is of no interest.
            if let Err(failure) =
                packets::serve(&Served { queue: &served, runtime: &runtime }, &runtime.memory)
                && !served.is_stopped()
            {
                runtime.deliver(&served, &failure);
            }
        };
        *lock(&queue.thread) =
            Some(process::spawn("hsa queue", serve).map_err(|_| Status::OUT_OF_RESOURCES)?);
        let address = queue.address();
        self.queues.insert(address, queue);
        Ok(address)
    }

    pub fn destroy_queue(&self, address: u64) -> Result {
        let queue = self.queues.remove(address)?;
        queue.stop();
        self.signals.remove(queue.doorbell_handle).map(drop)
    }

    /// The signal that a packet names, if it names one.
    fn optional_signal(&self, handle: u64) -> Result<Option<Arc<Signal>>> {
        (handle != 0).then(|| self.signals.get(handle)).transpose()
    }
}

impl Queue {
    pub fn address(&self) -> u64 {
        self.ring.address()
    }

    /// Reserves slots, and returns the index of the first.
    pub fn reserve(&self, count: u64) -> u64 {
        self.write_index.fetch_add(count, Ordering::Relaxed)
    }

    pub fn read_index(&self) -> u64 {
        self.read_index.load(Ordering::Acquire)
    }

    /// Abandons the running kernel, and takes no more packets.
    pub fn halt(&self) {
        self.stopped.store(true, Ordering::SeqCst);
        self.doorbell.store(i64::MAX);
    }

    /// Halts, and returns once the kernel can no longer touch memory.
    pub fn stop(&self) {
        self.halt();
        // An error handler, which runs on the queue's thread, may destroy the queue.
        let other = lock(&self.thread)
            .take()
            .filter(|thread| thread.thread().id() != std::thread::current().id());
        if let Some(thread) = other {
            thread.join().expect("a panic ends the process");
        }
    }

    fn is_stopped(&self) -> bool {
        self.stopped.load(Ordering::SeqCst)
    }
}

/// A queue, as the packet processor sees it.
struct Served<'a> {
    queue: &'a Queue,
    runtime: &'a Runtime,
}

impl packets::Queue for Served<'_> {
    type Error = Failure;

    fn is_stopped(&self) -> bool {
        self.queue.is_stopped()
    }

    fn next(&self, index: u64) -> Result<Option<u64>, Failure> {
        self.queue.doorbell.wait(Test::at_least(index as i64), Duration::MAX);
        Ok((!self.is_stopped()).then(|| self.queue.ring.slot(index)))
    }

    fn reserved_fields_are_set(&self) -> Result<(), Failure> {
        Err(Refusal::ReservedFields.into())
    }

    fn dispatch(&self, id: u64, address: u64, packet: &DispatchPacket) -> Result<(), Failure> {
        let Self { queue, runtime } = self;
        // Holding the kernel keeps its image loaded.
        let _kernel = runtime.check_dispatch(queue.device, packet)?;
        runtime.optional_signal(packet.completion_signal)?;
        let dispatch =
            Dispatch { packet: address, queue: queue.address(), id, cancel: Some(&queue.stopped) };
        Ok(runtime.run(queue.device, &dispatch, true)?)
    }

    fn load(&self, signal: u64) -> Result<i64, Failure> {
        Ok(self.runtime.signals.get(signal)?.load())
    }

    fn pause(&self, signal: u64, count: u32) {
        match self.runtime.signals.get(signal) {
            Ok(signal) if signal.load() != 0 => _ = signal.wait(Test::ZERO, PATIENCE),
            // Zero is not what it waits for, or has only just come.
            _ => packets::nap(count.min(5)),
        }
    }

    fn retire(&self, index: u64, signal: u64, _started: u64) -> Result<(), Failure> {
        self.queue.read_index.store(index + 1, Ordering::Release);
        self.runtime.optional_signal(signal)?.inspect(|signal| signal.subtract(1));
        Ok(())
    }
}
