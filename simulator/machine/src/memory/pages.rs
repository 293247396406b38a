//! The host's pages behind an allocation.

use std::fs::File;
use std::io::{self, Write};
use std::os::fd::{AsRawFd, FromRawFd};
use std::sync::LazyLock;

use memmap2::MmapMut;

use super::{GARBAGE, MemoryError};

/// Unused bytes behind each allocation, so that running off its end never lands in the next.
pub(super) const GAP: u64 = 4096;

/// The same in a checked run, where an access should miss other allocations even from afar.
pub(super) const WIDE_GAP: u64 = 64 << 20;

/// The size of the file of garbage that large allocations share until they are written.
const SHEET: usize = 2 << 20;

/// Maps zeroed pages.
pub(crate) fn map_pages(bytes: u64) -> Result<MmapMut, MemoryError> {
    map_with_gap(bytes, GAP)
}

fn map_with_gap(bytes: u64, gap: u64) -> Result<MmapMut, MemoryError> {
    MmapMut::map_anon(bytes.saturating_add(gap) as usize)
        .map_err(|source| MemoryError::Exhausted { bytes, source })
}

/// Maps pages of garbage. Those of a large allocation take no memory until they are written.
pub(super) fn map_garbage(bytes: u64, gap: u64) -> Result<MmapMut, MemoryError> {
    let mut pages = map_with_gap(bytes, gap)?;
    if gap > GAP {
        // The gap would let the first write of a small allocation take a huge page. It is only advice.
        _ = pages.advise(memmap2::Advice::NoHugePage);
    }
    let (sheets, rest) = pages[..bytes.next_multiple_of(4) as usize].as_chunks_mut::<SHEET>();
    rest.as_chunks_mut().0.fill(GARBAGE.to_le_bytes());
    let covered = sheets.iter_mut().try_for_each(cover);
    covered.map(|()| pages).map_err(|source| MemoryError::Exhausted { bytes, source })
}

/// Replaces whole pages with a private copy of the sheet of garbage.
fn cover(pages: &mut [u8; SHEET]) -> io::Result<()> {
    static FILE: LazyLock<io::Result<File>> = LazyLock::new(sheet);
    let file = FILE.as_ref().map_err(|error| io::Error::from(error.kind()))?;
    let (access, flags) = (libc::PROT_READ | libc::PROT_WRITE, libc::MAP_PRIVATE | libc::MAP_FIXED);
    // SAFETY: the pages are borrowed exclusively and stay readable and writable, so this only
    // changes their contents.
    match unsafe {
        libc::mmap(pages.as_mut_ptr().cast(), SHEET, access, flags, file.as_raw_fd(), 0)
    } {
        libc::MAP_FAILED => Err(io::Error::last_os_error()),
        _ => Ok(()),
    }
}

fn sheet() -> io::Result<File> {
    // SAFETY: the name is a C string, and nothing else owns the new descriptor.
    let mut file = unsafe {
        match libc::memfd_create(c"garbage".as_ptr(), libc::MFD_CLOEXEC) {
            ..0 => return Err(io::Error::last_os_error()),
            descriptor => File::from_raw_fd(descriptor),
        }
    };
    file.write_all(&GARBAGE.to_le_bytes().repeat(SHEET / 4))?;
    Ok(file)
}
