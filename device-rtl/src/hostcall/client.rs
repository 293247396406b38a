//! What the host has written into the image's client, and waking the host.

use crate::arch::{self, memory, wave};
use crate::release;
use core::ptr::with_exposed_provenance_mut as at;
use core::sync::atomic::{AtomicU64, Ordering::Relaxed};
use gcnrt_abi::hostcall::Doorbell;
use gcnrt_abi::llvm::ClientLayout;

unsafe extern "C" {
    /// Its size differs between releases, so it is defined with the release's number.
    #[link_name = "__llvm_rpc_client"]
    static CLIENT: [u64; 0];
}

/// The field at the offset that `choose` picks.
#[inline(always)]
pub fn field(choose: impl FnOnce(&ClientLayout) -> usize) -> usize {
    let offset = choose(&release::current().client);
    // SAFETY: the offset is a field's, and nothing writes the client while a kernel runs.
    unsafe { (&raw const CLIENT).cast::<usize>().byte_add(offset).read() }
}

/// Whether a host has filled it in.
#[inline(always)]
pub fn is_connected() -> bool {
    field(|_| 0) as u32 != 0
}

/// Runs `call` while the host's server is awake. Since LLVM 23 it sleeps when no wave has a port open.
#[inline(always)]
pub fn with_server_awake<R>(call: impl FnOnce() -> R) -> R {
    if let Some(doorbell) = doorbell()
        && count(doorbell).fetch_add(1, Relaxed) == 0
        && doorbell.mailbox != 0
    {
        // SAFETY: the host keeps the mailbox for as long as the doorbell.
        let mailbox = unsafe { AtomicU64::from_ptr(at(doorbell.mailbox as usize)) };
        mailbox.store(doorbell.event.into(), Relaxed);
        // The driver reads the mailbox, and the server the count, once the interrupt has come.
        memory::release_system();
        arch::interrupt_host(wave::first(doorbell.event));
    }
    let result = call();
    if let Some(doorbell) = doorbell() {
        count(doorbell).fetch_sub(1, Relaxed);
    }
    result
}

/// The doorbell, for the one lane that rings it, unless the server polls.
#[inline(always)]
fn doorbell() -> Option<&'static Doorbell> {
    let offset = release::current().client.doorbell?;
    // SAFETY: it is null, or the host wrote the doorbell before any kernel ran.
    let doorbell = unsafe { at::<Doorbell>(field(|_| offset)).as_ref() }?;
    (doorbell.count != 0 && wave::is_first()).then_some(doorbell)
}

#[inline(always)]
fn count(doorbell: &Doorbell) -> &AtomicU64 {
    // SAFETY: it is the value of a signal that the host keeps while it serves.
    unsafe { AtomicU64::from_ptr(at(doorbell.count as usize)) }
}
