//! What the archive's member in `standard` needs of the runtime.

use core::ffi::c_void;
use device_rtl::hostcall;
use device_rtl::report::{self, Part};
use device_rtl::wave_lock::WaveLock;
use gcnrt_abi::libc::Request;

static LOCK: WaveLock = WaveLock::new();

standard! {
    /// Calls `act` while no other thread of the image is in such a call. It must not make one itself.
    #[unsafe(link_section = "llvm:alwaysinline")]
    fn __gcnrt_alone(act: unsafe extern "C" fn(*mut c_void), context: *mut c_void) {
        LOCK.hold_alone(|| act(context))
    }

    /// Only for such an `act`.
    fn __gcnrt_host_request(request: &Request) -> u64 {
        hostcall::request(request)
    }

    fn __gcnrt_fatal(message: *const u8) -> ! {
        report::fatal(&[Part::Bytes(super::text(message))])
    }
}
