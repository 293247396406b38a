//! What the images on one device share, so that all can call the host. [`gcnrt_abi::port_sharing`] says why.

use super::client::Client;
use crate::arch::wave;
use crate::wave_lock::WaveLock;
use core::cell::UnsafeCell;
use core::ptr;

/// A [`Link`](gcnrt_abi::port_sharing::Link), and the port's lock.
#[repr(C)]
pub struct Shared {
    first: UnsafeCell<*const Shared>,
    client: UnsafeCell<*const usize>,
    pub lock: WaveLock,
}

// SAFETY: only the host writes the addresses.
unsafe impl Sync for Shared {}

#[unsafe(export_name = "gcnrt.link")]
static OWN: Shared = Shared {
    first: UnsafeCell::new(ptr::null()),
    client: UnsafeCell::new(Client::OWN.0),
    lock: WaveLock::new(),
};

impl Shared {
    /// That of the first image.
    #[inline(always)]
    pub fn get() -> &'static Self {
        // SAFETY: libomptarget unloads no image before the others.
        unsafe { read(&OWN.first).as_ref().unwrap_or(&OWN) }
    }

    /// The client that the host serves.
    #[inline(always)]
    pub fn client(&self) -> Client {
        Client(read(&self.client))
    }
}

/// An address that the host writes, in a scalar register.
///
/// The read is volatile so that it outlasts the archive's own build. The plugin tells the link of the host's writes.
#[inline(always)]
fn read<T>(address: &UnsafeCell<*const T>) -> *const T {
    // SAFETY: the host writes it whole.
    let address = unsafe { address.get().read_volatile() };
    ptr::with_exposed_provenance(wave::first_u64(address.expose_provenance() as u64) as usize)
}
