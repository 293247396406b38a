//! The compressed offload bundle.
//!
//! After the magic come a version and a method of 16 bits, the size with this header (from
//! version 2), the decompressed size, and half of an MD5 hash. Sizes have 32 bits before version 3.

use std::io::{self, Read};

use ruzstd::decoding::StreamingDecoder;

use crate::span::{Allowance, Span};
use crate::{Error, ErrorKind, limits};

pub(super) const MAGIC: &[u8] = b"CCOB";

/// Decompresses the bundle that `span` starts with, and says how many bytes of `span` it took.
pub(super) fn expand(span: Span<'_>, total: &mut Allowance) -> Result<(Vec<u8>, u64), Error> {
    let field = |at, size| span.number("a compressed bundle's header", at, size);
    let version = field(4, 2)?;
    let (size_at, width) = match version {
        1 => (8, 4),
        2 => (12, 4),
        3 => (16, 8),
        _ => return Err(span.bad_value(4, "the compressed bundle's version", version, "1 to 3")),
    };
    let (size, hash_at) = (field(size_at, width)?, size_at + width);
    let hash = field(hash_at, 8)?;
    let size_field = span.from(size_at);
    size_field.limit("a decompressed bundle", size, limits::BUNDLE_BYTES)?;
    total.spend(size, size_field)?;

    let whole = match version {
        1 => span,
        _ => span.slice("a compressed bundle", 0, field(8, width)?)?,
    };
    let data = whole.from(hash_at + 8);
    let mut unread = data.bytes;
    let bytes = match field(6, 2)? {
        0 => read_at_most(size + 1, flate2::bufread::ZlibDecoder::new(&mut unread)),
        1 => StreamingDecoder::new_with_max_window_size(&mut unread, size.max(128 << 20))
            .map_err(io::Error::other)
            .and_then(|decoder| read_at_most(size + 1, decoder)),
        method => {
            return Err(span.bad_value(
                6,
                "the compression method",
                method,
                "0 (zlib) or 1 (zstd)",
            ));
        }
    }
    .map_err(|cause| data.error(0, ErrorKind::Decompression { cause, found: data.sample(0) }))?;

    if bytes.len() as u64 != size {
        return Err(span.bad_value(size_at, "the decompressed size", size, "that of the data"));
    }
    if md5::compute(&bytes)[..8] != hash.to_le_bytes() {
        return Err(span.bad_value(hash_at, "the bundle's hash", hash, "that of the data"));
    }
    Ok((bytes, whole.len() - unread.len() as u64))
}

/// Memory grows with the data that is really there, not with the size that the header claims.
fn read_at_most(limit: u64, decoder: impl Read) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    decoder.take(limit).read_to_end(&mut bytes)?;
    Ok(bytes)
}
