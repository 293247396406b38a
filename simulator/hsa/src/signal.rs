//! Signals. Whoever waits for one sleeps, whatever it asks, so that the host's cores are left to the waves.

use std::sync::mpsc::{Sender, channel};
use std::sync::{Arc, Condvar, Mutex, PoisonError};
use std::time::Duration;

use hsa_sys::{Condition, Status};

use crate::refusal::Result;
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

#[derive(Default)]
struct State {
    value: i64,
    watchers: Vec<(Test, Action)>,
}

#[derive(Default)]
pub struct Signal {
    state: Mutex<State>,
    changed: Condvar,
    /// A doorbell never goes back, since the writers of a queue may ring it out of order.
    doorbell: bool,
}

impl Signal {
    pub fn new(value: i64) -> Self {
        Self { state: Mutex::new(State { value, watchers: Vec::new() }), ..Self::default() }
    }

    pub fn doorbell() -> Self {
        Self { doorbell: true, ..Self::new(-1) }
    }

    pub fn load(&self) -> i64 {
        lock(&self.state).value
    }

    pub fn store(&self, value: i64) {
        self.update(|old| if self.doorbell { old.max(value) } else { value });
    }

    pub fn subtract(&self, amount: i64) {
        self.update(|old| old.wrapping_sub(amount));
    }

    fn update(&self, new: impl FnOnce(i64) -> i64) {
        let mut state = lock(&self.state);
        let value = new(state.value);
        state.value = value;
        let due: Vec<_> = state.watchers.extract_if(.., |(test, _)| test.holds(value)).collect();
        drop(state);
        self.changed.notify_all();
        due.into_iter().for_each(|(_, action)| action(value));
    }

    /// Returns the value once it passes `test`, or when the time is up.
    pub fn wait(&self, test: Test, limit: Duration) -> i64 {
        let waited = self
            .changed
            .wait_timeout_while(lock(&self.state), limit, |state| !test.holds(state.value));
        waited.unwrap_or_else(PoisonError::into_inner).0.value
    }

    /// Runs `action` once the value passes `test`: now, or on the thread that makes it so.
    pub fn when(&self, test: Test, action: impl FnOnce(i64) + Send + 'static) {
        let mut state = lock(&self.state);
        let value = state.value;
        if test.holds(value) {
            drop(state);
            action(value);
        } else {
            state.watchers.push((test, Box::new(action)));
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

    #[test]
    fn an_action_runs_after_all_its_dependencies() {
        let signals = [1, 0, 2].map(|value| Arc::new(Signal::new(value)));
        let done = Arc::new(Signal::new(1));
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
        let doorbell = Signal::doorbell();
        doorbell.store(1);
        doorbell.store(0);
        assert_eq!(doorbell.wait(Test::at_least(1), Duration::ZERO), 1);
    }

    #[test]
    fn a_handler_is_called_until_it_returns_false() {
        let signal = Arc::new(Signal::new(3));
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
