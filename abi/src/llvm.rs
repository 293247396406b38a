//! What differs between the releases of LLVM that gcnrt supports. A new one is a row of [`RELEASES`].
//!
//! The structures of the other modules are LLVM 22's. Code that serves every release takes its
//! offsets from a [`Release`].
//!
//! ```
//! use gcnrt_abi::llvm::Release;
//!
//! assert!(Release::of(23).unwrap().launch.is_last_argument);
//! assert_eq!(Release::of(19), None);
//! ```

use core::fmt;
use core::mem::offset_of;

use crate::environment::{KernelEnvironment, LaunchEnvironment};
use crate::hostcall::Client;

/// The interface between one release's compilers, its libomptarget and a device runtime.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Release {
    /// Its major version.
    pub major: u32,
    /// The version of the offload binary in which its compilers wrap an image.
    pub container_version: u32,
    /// The size of a [`KernelEnvironment`]. The fields up to `reduction_slot_bytes` are the same in all.
    pub kernel_environment_bytes: usize,
    /// Whether a reduction's buffer has a slot for each team. If not, the kernel's environment has their number.
    pub has_slot_for_each_team: bool,
    /// Its form of the [`LaunchEnvironment`].
    pub launch: LaunchLayout,
    /// Its form of the [`Client`].
    pub client: ClientLayout,
}

/// Where a launch environment goes, and the offsets of its fields.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct LaunchLayout {
    /// Whether its address is a kernel's last argument, and not its first.
    pub is_last_argument: bool,
    /// Its size.
    pub bytes: usize,
    /// The address of the reduction buffer.
    pub reduction_buffer: usize,
    /// A `u32` that is zero at launch.
    pub reduction_counter: usize,
    /// What `dyn_groupprivate` got, if the release says.
    pub group_memory: Option<GroupMemoryLayout>,
}

/// The offsets of the fields that describe the memory of `dyn_groupprivate`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct GroupMemoryLayout {
    /// A `u32`: the bytes that each team has.
    pub bytes: usize,
    /// An address: null if those are dynamic LDS, and else the teams' blocks of global memory, end to end.
    pub fallback: usize,
}

/// The offsets of a host-call client's fields. The `u32` count of ports is at 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ClientLayout {
    /// Its size, on which libomptarget insists.
    pub bytes: usize,
    /// The address of the [`Doorbell`](crate::hostcall::Doorbell), if the server sleeps.
    pub doorbell: Option<usize>,
    /// [`Client::inbox`].
    pub inbox: usize,
    /// [`Client::outbox`].
    pub outbox: usize,
    /// [`Client::headers`].
    pub headers: usize,
    /// [`Client::packets`].
    pub packets: usize,
}

/// The supported releases, oldest first. That one is the default.
pub const RELEASES: &[Release] = &[
    Release {
        major: 22,
        container_version: 1,
        kernel_environment_bytes: size_of::<KernelEnvironment>(),
        has_slot_for_each_team: false,
        launch: LaunchLayout {
            is_last_argument: false,
            bytes: size_of::<LaunchEnvironment>(),
            reduction_buffer: offset_of!(LaunchEnvironment, reduction_buffer),
            reduction_counter: offset_of!(LaunchEnvironment, reduction_counters),
            group_memory: None,
        },
        client: ClientLayout {
            bytes: size_of::<Client>(),
            doorbell: None,
            inbox: offset_of!(Client, inbox),
            outbox: offset_of!(Client, outbox),
            headers: offset_of!(Client, headers),
            packets: offset_of!(Client, packets),
        },
    },
    Release {
        major: 23,
        container_version: 2,
        kernel_environment_bytes: 40,
        has_slot_for_each_team: true,
        launch: LaunchLayout {
            is_last_argument: true,
            bytes: 32,
            reduction_buffer: 0,
            reduction_counter: 16,
            group_memory: Some(GroupMemoryLayout { bytes: 20, fallback: 8 }),
        },
        client: ClientLayout {
            bytes: 2096,
            doorbell: Some(8),
            inbox: 16,
            outbox: 24,
            headers: 32,
            packets: 40,
        },
    },
];

impl Release {
    /// The one to assume when nothing tells.
    pub const DEFAULT: &Self = &RELEASES[0];

    /// The release with this major version, if it is supported.
    #[inline(always)]
    pub const fn of(major: u32) -> Option<&'static Self> {
        let index = major.wrapping_sub(Self::DEFAULT.major) as usize;
        if index < RELEASES.len() { Some(&RELEASES[index]) } else { None }
    }
}

/// Displays the supported versions, as "22 or 23".
#[derive(Clone, Copy, Debug)]
pub struct Supported;

impl fmt::Display for Supported {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        RELEASES.iter().enumerate().try_for_each(|(index, release)| match index {
            0 => write!(f, "{}", release.major),
            _ if index + 1 == RELEASES.len() => write!(f, " or {}", release.major),
            _ => write!(f, ", {}", release.major),
        })
    }
}

#[test]
fn each_release_is_found_by_its_number() {
    assert!(RELEASES.iter().all(|release| Release::of(release.major) == Some(release)));
}
