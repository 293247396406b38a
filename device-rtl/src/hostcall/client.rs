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

/// An image's client, in the layout of the archive's release.
#[derive(Clone, Copy, PartialEq)]
#[repr(transparent)]
pub struct Client(pub(super) *const usize);

impl Client {
    /// This image's.
    pub const OWN: Self = Self((&raw const CLIENT).cast());

    /// The field at the offset that `choose` picks.
    #[inline(always)]
    pub fn field(self, choose: impl FnOnce(&ClientLayout) -> usize) -> usize {
        // SAFETY: the offset is a field's, and nothing writes the client while a kernel runs.
        unsafe { self.0.byte_add(choose(&release::current().client)).read() }
    }

    /// Whether a host has filled it in.
    #[inline(always)]
    pub fn is_connected(self) -> bool {
        self.field(|_| 0) as u32 != 0
    }

    /// Counts a call that has just begun, and wakes the server if it is the only one. Since LLVM 23 the server
    /// sleeps while the count is zero. It takes the call off again itself.
    #[inline(always)]
    pub fn ring(self) {
        let Some(offset) = release::current().client.doorbell else { return };
        let address = self.field(|_| offset);
        if address == 0 || !wave::is_first() {
            return;
        }
        // SAFETY: the host wrote the doorbell before any kernel ran, and keeps its signal while it serves.
        unsafe {
            let Doorbell { count, mailbox, event } = at::<Doorbell>(address).read();
            let word = |address: u64| AtomicU64::from_ptr(at(address as usize));
            if count != 0 && word(count).fetch_add(1, Relaxed) == 0 && mailbox != 0 {
                word(mailbox).store(event.into(), Relaxed);
                // The driver reads the mailbox, and the server the count, once the interrupt has come.
                memory::release_system();
                arch::interrupt_host(wave::first(event));
            }
        }
    }
}
