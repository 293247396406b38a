//! Signals. Whoever waits for one sleeps, whatever it asks, so that the host's cores are left to the waves.

use std::sync::atomic::Ordering::{AcqRel, Acquire, Release};
use std::sync::mpsc::{Sender, channel};
use std::sync::{Arc, Condvar, Mutex};
use std::time::Duration;

use hsa_sys::{Condition, Status};

use crate::refusal::Result;
use crate::signal_memory::Shared;
use crate::{lock, process};

/// A condition on a signal's value.
#[derive(Clone, Copy)]
pub struct Test(Condition, i64);

impl Test {
    pub const ZERO: Self = Self(Condition::EQ, 0);

    pub fn new(condition: Condition, operand: i64) -> Result<Self> {
        condition.name().ok_or(Status::INVALID_ARGUMENT)?;
        Ok(Self(condition, operand))
    }

    pub fn at_least(operand: i64) -> Self {
        Self(Condition::GTE, operand)
    }

    pub fn holds(self, value: i64) -> bool {
        match self.0 {
            Condition::EQ => value == self.1,
            Condition::NE => value != self.1,
            Condition::LT => value < self.1,
            _ => value >= self.1,
        }
    }
}

type Action = Box<dyn FnOnce(i64) + Send>;

pub struct Signal {
    /// A kernel may change the value too. Whoever waits learns of that from an interrupt.
    shared: &'static Shared,
    /// Its lock is also held while the host changes the value.
    watchers: Mutex<Vec<(Test, Action)>>,
    changed: Condvar,
    /// A doorbell never goes back, since the writers of a queue may ring it out of order.
    doorbell: bool,
}

impl Signal {
    pub fn new(shared: &'static Shared, value: i64) -> Self {
        shared.value.store(value, Release);
        Self { shared, watchers: Mutex::default(), changed: Condvar::new(), doorbell: false }
    }

    pub fn doorbell(shared: &'static Shared) -> Self {
        Self { doorbell: true, ..Self::new(shared, -1) }
    }

    pub fn handle(&self) -> u64 {
        self.shared.address()
    }

    pub fn load(&self) -> i64 {
        self.shared.value.load(Acquire)
    }

    /// Wakes whoever waits, if a kernel has written to the mailbox.
    pub fn check_mail(&self) {
        if self.shared.take_mail() {
            self.update(|value| value);
        }
    }

    pub fn store(&self, value: i64) {
        self.update(|old| if self.doorbell { old.max(value) } else { value });
    }

    pub fn subtract(&self, amount: i64) {
        self.update(|old| old.wrapping_sub(amount));
    }

    fn update(&self, new: impl Fn(i64) -> i64) {
        let mut watchers = lock(&self.watchers);
        let value = new(self.shared.value.update(AcqRel, Acquire, &new));
        let due: Vec<_> = watchers.extract_if(.., |(test, _)| test.holds(value)).collect();
        drop(watchers);
        self.changed.notify_all();
        due.into_iter().for_each(|(_, action)| action(value));
    }

    /// Returns the value once it passes `test`, or when the time is up.
    pub fn wait(&self, test: Test, limit: Duration) -> i64 {
        let mut value = 0;
        drop(self.changed.wait_timeout_while(lock(&self.watchers), limit, |_| {
            value = self.load();
            !test.holds(value)
        }));
        value
    }

    /// Runs `action` once the value passes `test`: now, or on the thread that makes it so.
    pub fn when(&self, test: Test, action: impl FnOnce(i64) + Send + 'static) {
        let mut watchers = lock(&self.watchers);
        let value = self.load();
        if test.holds(value) {
            drop(watchers);
            action(value);
        } else {
            watchers.push((test, Box::new(action)));
        }
    }
}

/// Runs `action` once each of `signals` has been seen at zero.
pub fn after(mut signals: Vec<Arc<Signal>>, action: Box<dyn FnOnce() + Send>) {
    match signals.pop() {
        Some(signal) => signal.when(Test::ZERO, |_| after(signals, action)),
        None => action(),
    }
}

/// The thread on which clients' signal handlers run, one at a time.
#[derive(Clone)]
pub struct HandlerThread(Sender<Box<dyn FnOnce() + Send>>);

impl HandlerThread {
    pub fn start() -> Result<Self> {
        let (sender, calls) = channel::<Box<dyn FnOnce() + Send>>();
        process::spawn("hsa handlers", || calls.into_iter().for_each(|call| call()))
            .map_err(|_| Status::OUT_OF_RESOURCES)?;
        Ok(Self(sender))
    }

    /// Calls `handler` when `signal` passes `test`, and again for as long as it returns true.
    pub fn watch(
        &self,
        signal: &Arc<Signal>,
        test: Test,
        handler: impl Fn(i64) -> bool + Send + 'static,
    ) {
        let (thread, watched) = (self.clone(), Arc::downgrade(signal));
        signal.when(test, move |value| {
            let sender = thread.0.clone();
            let call = move || {
                if let (true, Some(signal)) = (handler(value), watched.upgrade()) {
                    thread.watch(&signal, test, handler);
                }
            };
            sender.send(Box::new(call)).expect("the thread lives as long as any sender");
        });
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn room() -> &'static Shared {
        Box::leak(Box::default())
    }

    #[test]
    fn an_action_runs_after_all_its_dependencies() {
        let signals = [1, 0, 2].map(|value| Arc::new(Signal::new(room(), value)));
        let done = Arc::new(Signal::new(room(), 1));
        let completion = done.clone();
        after(signals.to_vec(), Box::new(move || completion.subtract(1)));
        for signal in [&signals[2], &signals[0], &signals[2]] {
            assert_eq!(done.load(), 1);
            signal.subtract(1);
        }
        assert_eq!(done.load(), 0);
    }

    #[test]
    fn a_doorbell_that_is_rung_out_of_order_keeps_the_later_packet() {
        let doorbell = Signal::doorbell(room());
        doorbell.store(1);
        doorbell.store(0);
        assert_eq!(doorbell.wait(Test::at_least(1), Duration::ZERO), 1);
    }

    #[test]
    fn a_handler_is_called_until_it_returns_false() {
        let signal = Arc::new(Signal::new(room(), 3));
        let (sender, seen) = channel();
        let same = signal.clone();
        HandlerThread::start().unwrap().watch(&signal, Test::at_least(0), move |value| {
            sender.send(value).unwrap();
            same.subtract(1);
            value > 1
        });
        assert_eq!(seen.iter().collect::<Vec<_>>(), [3, 2, 1]);
    }
}
