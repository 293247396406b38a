//! Queues. Each has a thread that takes its packets in order, so kernels of different queues run at once.

use std::ops::RangeInclusive;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{Arc, Mutex};
use std::thread::JoinHandle;
use std::time::Duration;

use gcnrt_abi::dispatch::DispatchPacket;
use hsa_sys::{BarrierPacket, QueueType, Status};
use simulator::Dispatch;

use crate::fault::{Failure, QueueErrorHandler};
use crate::refusal::{Refusal, Result};
use crate::ring::{Packet, Ring};
use crate::runtime::Runtime;
use crate::signal::{Signal, Test};
use crate::{lock, process, records};

/// The packets that a queue may hold. A smaller request is raised, as HSA allows.
pub const QUEUE_SIZES: RangeInclusive<u32> = 64..=1 << 17;

/// How often a queue that waits in a barrier looks whether it has been destroyed.
const PATIENCE: Duration = Duration::from_millis(50);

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
        let doorbell = Arc::new(Signal::doorbell());
        let doorbell_handle = self.signals.add(doorbell.clone());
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
            if let Err(failure) = served.serve(&runtime)
                && !served.is_stopped()
            {
                runtime.deliver(&served, &failure);
            }
        };
        *lock(&queue.thread) = Some(process::spawn("hsa queue", serve)?);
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

    /// Takes packets until the queue is stopped or one fails. As on a GPU, a failed packet never completes.
    fn serve(&self, runtime: &Runtime) -> Result<(), Failure> {
        loop {
            let index = self.read_index();
            self.doorbell.wait(Test::at_least(index as i64), Duration::MAX);
            if self.is_stopped() {
                return Ok(());
            }
            let completion = match self.ring.read(index)? {
                Some(Packet::Dispatch(packet)) => self.dispatch(runtime, index, &packet)?,
                Some(Packet::Barrier(packet)) => self.barrier(runtime, &packet)?,
                None => {
                    // The writer of a later packet rang first.
                    std::thread::sleep(Duration::from_micros(50));
                    continue;
                }
            };
            self.ring.clear(index);
            self.read_index.store(index + 1, Ordering::Release);
            completion.inspect(|signal| signal.subtract(1));
        }
    }

    fn dispatch(
        &self,
        runtime: &Runtime,
        index: u64,
        packet: &DispatchPacket,
    ) -> Result<Option<Arc<Signal>>, Failure> {
        // Holding the kernel keeps its image loaded.
        let _kernel = runtime.check_dispatch(self.device, packet)?;
        let completion = runtime.optional_signal(packet.completion_signal)?;
        let dispatch = Dispatch {
            packet: self.ring.slot(index),
            queue: self.address(),
            id: index,
            cancel: Some(&self.stopped),
        };
        records::add(runtime.devices[self.device].dispatch(&dispatch)?);
        Ok(completion)
    }

    fn barrier(&self, runtime: &Runtime, packet: &BarrierPacket) -> Result<Option<Arc<Signal>>> {
        if packet.reserved0 != [0; 3] || packet.reserved1 != 0 {
            return Err(Refusal::ReservedFields);
        }
        for dependency in packet.dependencies {
            let Some(signal) = runtime.optional_signal(dependency.0)? else { continue };
            while signal.wait(Test::ZERO, PATIENCE) != 0 {
                if self.is_stopped() {
                    return Ok(None);
                }
            }
        }
        runtime.optional_signal(packet.completion_signal.0)
    }
}
