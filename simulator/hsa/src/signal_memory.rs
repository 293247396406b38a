//! The part of a signal that kernels can reach. As in ROCr, its address is the signal's handle.
//!
//! libomptarget 23 hands the addresses of a signal's value and mailbox to the device, whose host calls wake the server
//! through them.

use std::sync::Mutex;
use std::sync::atomic::Ordering::{AcqRel, Relaxed};
use std::sync::atomic::{AtomicI64, AtomicU32, AtomicU64};

use simulator::Memory;

use crate::lock;

/// The start of ROCr's `amd_signal_t`, with the mailbox in its padding.
#[repr(C, align(64))]
#[derive(Default)]
pub struct Shared {
    kind: AtomicI64,
    pub value: AtomicI64,
    mailbox_address: AtomicU64,
    event: AtomicU32,
    mailbox: AtomicU64,
}

impl Shared {
    pub fn address(&self) -> u64 {
        (&raw const *self).expose_provenance() as u64
    }

    /// Empties the mailbox, and says whether the signal's event was in it.
    pub fn take_mail(&self) -> bool {
        self.mailbox.swap(0, AcqRel) == u64::from(self.event.load(Relaxed))
    }
}

/// The room that no signal has had yet. None is used twice, so a stale handle is always noticed.
#[derive(Default)]
pub struct SignalMemory(Mutex<&'static [Shared]>);

impl SignalMemory {
    pub fn take(&self, memory: &Memory) -> &'static Shared {
        const AT_ONCE: usize = 4096;
        const USER_SIGNAL: i64 = 1;
        const EVENT: u32 = 1;
        let mut unused = lock(&self.0);
        if unused.is_empty() {
            *unused = Vec::from_iter((0..AT_ONCE).map(|_| Shared::default())).leak();
            // SAFETY: it is never freed, and its fields are atomic.
            unsafe { memory.register(unused[0].address(), size_of_val(*unused) as u64, u64::MAX) };
        }
        let shared = unused.split_off_first().expect("it was just filled");
        shared.kind.store(USER_SIGNAL, Relaxed);
        shared.mailbox_address.store(shared.mailbox.as_ptr().expose_provenance() as u64, Relaxed);
        shared.event.store(EVENT, Relaxed);
        shared
    }
}
