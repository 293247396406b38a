//! Clang's offload bundle, which is HIP's fat binary.
//!
//! After the magic comes a count, and for each entry its offset, its size, and its label with the
//! label's length in front. Numbers have 64 bits.

use super::Contents;
use crate::Error;
use crate::span::{Allowance, Span};

pub(super) const MAGIC: &[u8] = b"__CLANG_OFFLOAD_BUNDLE__";

/// Whether a label, such as `hipv4-amdgcn-amd-amdhsa--gfx90a`, is that of AMD machine code.
pub(super) fn is_for_gpu(label: &[u8]) -> bool {
    label.split(|&byte| byte == b'-').nth(1) == Some(b"amdgcn")
}

pub(super) fn read(span: Span<'_>) -> Result<Contents<'_>, Error> {
    if !span.bytes.starts_with(MAGIC) {
        return Err(span.bad_magic("an offload bundle or an offload binary"));
    }
    let count = span.number("the bundle's count of entries", MAGIC.len() as u64, 8)?;
    let mut at = MAGIC.len() as u64 + 8;
    let mut entries = Vec::new();
    let mut size = 0;
    for _ in 0..count {
        let header = span.slice("a bundle entry's header", at, 24)?;
        let field = |index: u64| header.number("a bundle entry's field", index * 8, 8);
        let label = span.slice("a bundle entry's label", at + header.len(), field(2)?)?;
        let entry = span.slice("a bundle entry", field(0)?, field(1)?)?;
        at += header.len() + label.len();
        size = size.max(field(0)? + entry.len());
        entries.push((entry, label.bytes));
    }
    let size = size.max(at);
    let mut sizes = Allowance::new("the bundle's entries, which may not overlap", size);
    entries.iter().try_for_each(|&(entry, _)| sizes.spend(entry.len(), entry))?;
    entries.retain(|(entry, label)| is_for_gpu(label) && !entry.bytes.is_empty());
    Ok(Contents { images: entries, size })
}
