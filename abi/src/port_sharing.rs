//! How the images on one device share a port for their [host calls](crate::hostcall).
//!
//! libomptarget serves only the image that it loaded last. So every image takes the lock of the one that was loaded
//! first, and uses the port that the first's [`Link`] names. gcnrt's code in the host's program writes both addresses.

/// The name of a word that holds the address of the image's [`Link`]. The plugin adds it to an image that has a client.
pub const SYMBOL: &core::ffi::CStr = c"__gcnrt_link";
/// The name of the variable that starts with the [`Link`], inside the image.
pub const VARIABLE: &str = "gcnrt.link";

/// Addresses on the device.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct Link {
    /// The link of the first image, or zero in that image.
    pub first: u64,
    /// This image's client. In the first image, that of the last.
    pub client: u64,
}
