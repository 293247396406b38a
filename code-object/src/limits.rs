//! The limits on input. Each is far above what a compiler or a ROCm library needs.
//!
//! Counts have no limits of their own. A table must fit in the file, and the pieces of a container
//! may not add up to more than the container, so time and memory grow only with these sizes.

use std::time::Duration;

/// The bytes that one compressed bundle expands to.
pub const BUNDLE_BYTES: u64 = 4 << 30;

/// The bytes that the compressed bundles of a file of this size expand to, all together.
pub const fn expanded_bytes(file_bytes: u64) -> u64 {
    file_bytes.saturating_mul(1000).saturating_add(256 << 20)
}

/// The bytes in one metadata note.
pub const METADATA_BYTES: u64 = 256 << 20;

/// How deeply the maps and lists of a metadata note nest.
pub const METADATA_DEPTH: usize = 32;

/// The bytes in the names of the sections and symbols of an ELF file of this size, all together.
/// Names may share their bytes, so they can add up to more than the file.
pub const fn name_bytes(file_bytes: u64) -> u64 {
    file_bytes.saturating_mul(8)
}

/// The bytes in the name of an archive member.
pub const MEMBER_NAME_BYTES: u64 = 4096;

/// The bytes in a name, before or after demangling, past which it is left as it is.
pub const DEMANGLED_BYTES: usize = 64 << 10;

/// The time for demangling names of so many bytes, after which the rest are left as they are.
pub const fn demangling_time(name_bytes: usize) -> Duration {
    Duration::from_micros(2_000_000 + 5 * name_bytes as u64)
}
