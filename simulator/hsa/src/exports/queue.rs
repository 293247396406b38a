//! Signals and queues.

use std::ffi::c_void;
use std::time::Duration;

use hsa_sys::{
    Agent, Condition, Queue, QueueErrorHandler, QueueType, Signal, SignalHandler, Status, WaitState,
};

use super::{Out, address, exports, pointer};
use crate::refusal::Result;
use crate::runtime::Runtime;
use crate::signal::{self, Test};

fn create_signal(value: i64, consumers: &[Agent], place: Out<Signal>) -> Result {
    let runtime = Runtime::current()?;
    runtime.mask(consumers)?;
    place.set(Signal(runtime.add_signal(|shared| signal::Signal::new(shared, value)).handle()))
}

fn find(signal: Signal) -> Result<std::sync::Arc<signal::Signal>> {
    Runtime::current()?.signals.get(signal.0)
}

exports! {
    fn hsa_signal_create(
        value: i64,
        count: u32,
        consumers: *const Agent => list(count),
        place: *mut Signal => out,
    ) -> Status {
        create_signal(value, consumers, place)
    }

    fn hsa_amd_signal_create(
        value: i64,
        count: u32,
        consumers: *const Agent => list(count),
        _attributes: u64,
        place: *mut Signal => out,
    ) -> Status {
        create_signal(value, consumers, place)
    }

    fn hsa_signal_destroy(signal: Signal) -> Status {
        Runtime::current()?.signals.remove(signal.0).map(drop)
    }

    fn hsa_signal_load_scacquire(signal: Signal) -> i64 {
        Ok(find(signal)?.load())
    }

    fn hsa_signal_store_relaxed(signal: Signal, value: i64) -> () {
        find(signal).map(|signal| signal.store(value))
    }

    fn hsa_signal_store_screlease(signal: Signal, value: i64) -> () {
        find(signal).map(|signal| signal.store(value))
    }

    fn hsa_signal_subtract_screlease(signal: Signal, value: i64) -> () {
        find(signal).map(|signal| signal.subtract(value))
    }

    fn hsa_signal_wait_scacquire(signal: Signal, condition: Condition, value: i64, ticks: u64, _state: WaitState) -> i64 {
        let limit = Duration::from_secs_f64(ticks as f64 / simulator::CLOCK_FREQUENCY as f64);
        Ok(find(signal)?.wait(Test::new(condition, value)?, limit))
    }

    fn hsa_amd_signal_async_handler(
        signal: Signal,
        condition: Condition,
        value: i64,
        handler: Option<SignalHandler>,
        data: *mut c_void,
    ) -> Status {
        let (handler, data) = (handler.ok_or(Status::INVALID_ARGUMENT)?, data.expose_provenance() as u64);
        // SAFETY: the client's handler takes its data on any thread, until it returns false.
        let handler = move |value| unsafe { handler(value, pointer(data)) };
        Runtime::current()?.handler_thread.watch(&find(signal)?, Test::new(condition, value)?, handler);
        Ok(())
    }

    fn hsa_queue_create(
        agent: Agent,
        packets: u32,
        kind: QueueType,
        on_error: Option<QueueErrorHandler>,
        data: *mut c_void,
        _stack_bytes: u32,
        _lds_bytes: u32,
        place: *mut *mut Queue => out,
    ) -> Status {
        let (runtime, data) = (Runtime::current()?, data.expose_provenance() as u64);
        let on_error = on_error.map(|handler| {
            // SAFETY: the client's handler takes its data on any thread, until the queue is destroyed.
            Box::new(move |status, queue| unsafe { handler(status, pointer(queue), pointer(data)) }) as _
        });
        place.set(pointer(runtime.create_queue(runtime.gpu(agent)?, packets, kind, on_error)?))
    }

    fn hsa_queue_destroy(queue: *mut Queue) -> Status {
        Runtime::current()?.destroy_queue(address(queue)?)
    }

    fn hsa_queue_add_write_index_relaxed(queue: *const Queue, count: u64) -> u64 {
        Ok(Runtime::current()?.queues.get(address(queue)?)?.reserve(count))
    }

    fn hsa_queue_load_read_index_scacquire(queue: *const Queue) -> u64 {
        Ok(Runtime::current()?.queues.get(address(queue)?)?.read_index())
    }
}
