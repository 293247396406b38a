//! LLVM's offload binary, which wraps each OpenMP image.
//!
//! Its header holds the magic, a version, its size and the offset of its one entry. The entry
//! locates a table of strings, as pairs of key and value, and the image.

use super::Contents;
use crate::span::{Allowance, Span};
use crate::{Error, limits};

pub(super) const MAGIC: &[u8] = b"\x10\xff\x10\xad";

pub(super) fn read(span: Span<'_>) -> Result<Contents<'_>, Error> {
    const HEADER: &str = "an offload binary's header";
    const ENTRY: &str = "an offload binary's entry";
    const STRING: &str = "an offload binary's string";

    let version = span.number(HEADER, 4, 4)?;
    if version != 1 {
        return Err(span.bad_value(4, "the offload binary's version", version, "1"));
    }
    let span = span.slice("an offload binary", 0, span.number(HEADER, 8, 8)?)?;
    let entry = span.slice(ENTRY, span.number(HEADER, 16, 8)?, 40)?;
    let field = |index: u64| entry.number(ENTRY, index * 8, 8);
    let pairs =
        span.slice("an offload binary's strings", field(1)?, field(2)?.saturating_mul(16))?;
    let image = span.slice("an offload binary's image", field(3)?, field(4)?)?;

    let mut lengths = Allowance::new("an offload binary's strings", limits::name_bytes(span.len()));
    let mut string = |at| {
        let text = span.string(STRING, pairs.number(STRING, at, 8)?)?;
        lengths.spend(text.len() as u64, pairs.from(at)).map(|()| text)
    };
    let (mut triple, mut label) = (&b""[..], &b""[..]);
    for at in (0..pairs.len()).step_by(16) {
        match string(at)? {
            b"triple" => triple = string(at + 8)?,
            b"arch" => label = string(at + 8)?,
            _ => {}
        }
    }
    let images = triple.starts_with(b"amdgcn").then_some((image, label));
    Ok(Contents { images: images.into_iter().collect(), size: span.len() })
}
