//! Events, on which the host sleeps until a GPU interrupts it.
//!
//! A signal is memory, and may name an event. Whoever changes it from the GPU then writes to the event's mailbox, and interrupts.

use std::collections::BTreeMap;
use std::sync::{Condvar, Mutex, PoisonError};
use std::time::Duration;

use rustix::io::Errno;
use simulator::Memory;
use simulator_system::lock;

use crate::Result;
use crate::buffers::Buffers;
use crate::uapi::{CreateEvent, EventData};

// The kinds of event.
const SIGNAL: u32 = 0;
const MEMORY_FAULT: u32 = 8;

/// A signal's event has the number of its mailbox, of which there are so many. The other kinds come after.
const MAILBOXES: u32 = 4096;
const EMPTY_MAILBOX: u64 = u64::MAX;

#[derive(Default)]
pub struct Events {
    state: Mutex<State>,
    changed: Condvar,
}

#[derive(Default)]
struct State {
    events: BTreeMap<u32, Event>,
    /// The address of the first mailbox.
    mailboxes: u64,
}

struct Event {
    kind: u32,
    auto_reset: bool,
    is_set: bool,
    /// Counts from 1 how often it has been set, so that one waiter cannot take that from another.
    age: u64,
    fault: [u64; 4],
}

impl Event {
    fn set(&mut self) {
        (self.is_set, self.age) = (true, self.age + 1);
    }
}

impl Events {
    pub fn create(&self, request: &mut CreateEvent, buffers: &Buffers, memory: &Memory) -> Result {
        let mut state = lock(&self.state);
        // The first request brings the mailboxes' buffer.
        if let Some(page) = buffers.find(request.page) {
            memory
                .write(page.address, &vec![u8::MAX; page.bytes as usize])
                .map_err(|_| Errno::INVAL)?;
            state.mailboxes = page.address;
        }
        let mut ids = if request.kind == SIGNAL { 1..MAILBOXES } else { MAILBOXES..u32::MAX };
        let id = ids.find(|id| !state.events.contains_key(id)).ok_or(Errno::NOSPC)?;
        let (kind, auto_reset) = (request.kind, request.auto_reset != 0);
        state.events.insert(id, Event { kind, auto_reset, is_set: false, age: 1, fault: [0; 4] });
        *request =
            CreateEvent { page: (kind == SIGNAL).into(), trigger: id, id, slot: id, ..*request };
        Ok(())
    }

    fn change<T>(&self, change: impl FnOnce(&mut State) -> T) -> T {
        let result = change(&mut lock(&self.state));
        self.changed.notify_all();
        result
    }

    pub fn destroy(&self, id: u32) -> Result {
        self.change(|state| state.events.remove(&id).map(drop).ok_or(Errno::INVAL))
    }

    pub fn set(&self, id: u32) -> Result {
        self.change(|state| state.events.get_mut(&id).map(Event::set).ok_or(Errno::INVAL))
    }

    pub fn reset(&self, id: u32) -> Result {
        lock(&self.state).events.get_mut(&id).map(|event| event.is_set = false).ok_or(Errno::INVAL)
    }

    /// Sets each event to whose mailbox a kernel has written.
    pub fn interrupt(&self, memory: &Memory) {
        self.change(|state| {
            for (&id, event) in state.events.range_mut(..MAILBOXES) {
                let mail =
                    memory.update(state.mailboxes + 8 * u64::from(id), true, |_| EMPTY_MAILBOX);
                if mail.is_ok_and(|mail| mail != EMPTY_MAILBOX) {
                    event.set();
                }
            }
        });
    }

    /// Reports that a GPU has used an address whose page it does not have.
    pub fn memory_fault(&self, gpu_id: u32, address: u64) {
        let not_present = 1;
        self.change(|state| {
            for event in state.events.values_mut().filter(|event| event.kind == MEMORY_FAULT) {
                event.fault = [not_present, 0, address, gpu_id.into()];
                event.set();
            }
        });
    }

    /// Returns whether one or all of the events came in time, and fills in the data of those that did.
    pub fn wait(&self, waited: &mut [EventData], for_all: bool, milliseconds: u32) -> Result<bool> {
        let mut came = vec![false; waited.len()];
        let mut outcome = Ok(false);
        let goes_on = |state: &mut State| {
            for (data, came) in waited.iter_mut().zip(&mut came).filter(|(_, came)| !**came) {
                let Some(event) = state.events.get_mut(&data.id) else {
                    outcome = Err(Errno::IO);
                    return false;
                };
                let last_age = Some(data.data[0]).filter(|&age| event.kind == SIGNAL && age != 0);
                *came = event.is_set || last_age.is_some_and(|age| age != event.age);
                event.is_set &= !event.auto_reset;
                match last_age {
                    _ if !*came => {}
                    Some(_) => data.data[0] = event.age,
                    None => data.data = event.fault,
                }
            }
            let is_over = if for_all { !came.contains(&false) } else { came.contains(&true) };
            outcome = Ok(is_over);
            !is_over
        };
        let limit = Duration::from_millis(milliseconds.into());
        drop(
            self.changed
                .wait_timeout_while(lock(&self.state), limit, goes_on)
                .unwrap_or_else(PoisonError::into_inner),
        );
        outcome
    }
}
