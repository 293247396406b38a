//! The host's memory, which is read so that a bad address does no harm.

use std::ops::Range;
use std::path::PathBuf;

/// Fills as much of `bytes` from `address` as can be read, and returns how much that is.
pub fn read(address: u64, bytes: &mut [u8]) -> usize {
    let own = libc::iovec { iov_base: bytes.as_mut_ptr().cast(), iov_len: bytes.len() };
    let other = libc::iovec {
        iov_base: std::ptr::without_provenance_mut(address as usize),
        iov_len: bytes.len(),
    };
    // SAFETY: the kernel writes only to `bytes`, and checks the other range.
    unsafe { libc::process_vm_readv(libc::getpid(), &own, 1, &other, 1, 0) }.try_into().unwrap_or(0)
}

pub fn word(address: u64) -> Option<u64> {
    let mut bytes = [0; 8];
    (read(address, &mut bytes) == bytes.len()).then(|| u64::from_ne_bytes(bytes))
}

/// Calls `visit` with the offset and the bytes of each piece of `addresses`. Returns how many could be read.
pub fn pieces(addresses: Range<u64>, mut visit: impl FnMut(usize, &[u8])) -> u64 {
    const PIECE: u64 = 1 << 16;
    let (length, mut done) = (addresses.end.saturating_sub(addresses.start), 0);
    let mut buffer = vec![0; length.min(PIECE) as usize];
    while done < length {
        let wanted = (length - done).min(PIECE) as usize;
        let count = read(addresses.start + done, &mut buffer[..wanted]);
        visit(done as usize, &buffer[..count]);
        done += count as u64;
        if count < wanted {
            break;
        }
    }
    done
}

/// One line of `/proc/self/maps`.
pub struct Area {
    pub addresses: Range<u64>,
    pub is_readable: bool,
    /// A file, a name such as `[heap]`, or nothing.
    pub name: PathBuf,
}

pub fn areas() -> Vec<Area> {
    let area = |line: &str| {
        let fields = Vec::from_iter(line.splitn(6, ' '));
        let (start, end) = fields.first()?.split_once('-')?;
        Some(Area {
            addresses: u64::from_str_radix(start, 16).ok()?..u64::from_str_radix(end, 16).ok()?,
            is_readable: fields.get(1)?.starts_with('r'),
            name: fields.get(5).copied().unwrap_or_default().trim_start().into(),
        })
    };
    String::from_utf8_lossy(&std::fs::read("/proc/self/maps").unwrap_or_default())
        .lines()
        .filter_map(area)
        .collect()
}

pub fn area_at(address: u64) -> Option<Area> {
    areas().into_iter().find(|area| area.addresses.contains(&address))
}
