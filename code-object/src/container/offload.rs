//! LLVM's offload binary, which wraps each OpenMP image.
//!
//! Its header holds the magic, a version, its size and the offset of its entries: one in version 1, and a
//! count of them in version 2. An entry locates a table of strings, as pairs of key and value, and the image.

use super::Contents;
use crate::span::{Allowance, Span};
use crate::{Error, limits};

pub(super) const MAGIC: &[u8] = b"\x10\xff\x10\xad";
const ENTRY_BYTES: u64 = 40;

pub(super) fn read(span: Span<'_>) -> Result<Contents<'_>, Error> {
    const HEADER: &str = "an offload binary's header";
    const ENTRY: &str = "an offload binary's entry";
    const STRING: &str = "an offload binary's string";

    let version = span.number(HEADER, 4, 4)?;
    // Version 2 adds the value's length to a pair.
    let (count, pair_bytes) = match version {
        1 => (1, 16),
        2 => (span.number(HEADER, 24, 8)?, 24),
        _ => return Err(span.bad_value(4, "the offload binary's version", version, "1 or 2")),
    };
    let span = span.slice("an offload binary", 0, span.number(HEADER, 8, 8)?)?;
    let entries =
        span.slice(ENTRY, span.number(HEADER, 16, 8)?, count.saturating_mul(ENTRY_BYTES))?;
    if count == 0 {
        return Err(span.bad_value(
            24,
            "the offload binary's number of entries",
            count,
            "1 or more",
        ));
    }

    let mut lengths = Allowance::new("an offload binary's strings", limits::name_bytes(span.len()));
    // Entries could all name the same bytes.
    let mut contents = Allowance::new("an offload binary's contents", 2 * span.len());
    let mut images = Vec::new();
    for start in (0..entries.len()).step_by(ENTRY_BYTES as usize) {
        let field = |index: u64| entries.number(ENTRY, start + index * 8, 8);
        let pairs = span.slice(
            "an offload binary's strings",
            field(1)?,
            field(2)?.saturating_mul(pair_bytes),
        )?;
        let image = span.slice("an offload binary's image", field(3)?, field(4)?)?;
        contents.spend(pairs.len() + image.len(), entries.from(start))?;
        let mut string = |at| {
            let text = span.string(STRING, pairs.number(STRING, at, 8)?)?;
            lengths.spend(text.len() as u64, pairs.from(at)).map(|()| text)
        };
        let (mut triple, mut label) = (&b""[..], &b""[..]);
        for at in (0..pairs.len()).step_by(pair_bytes as usize) {
            match string(at)? {
                b"triple" => triple = string(at + 8)?,
                b"arch" => label = string(at + 8)?,
                _ => {}
            }
        }
        // LLVM 23 also calls the architecture `amdgpu`.
        if triple.starts_with(b"amdgcn") || triple.starts_with(b"amdgpu") {
            images.push((image, label));
        }
    }
    Ok(Contents { images, size: span.len() })
}
