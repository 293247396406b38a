//! Why a file cannot be read, and where in it.

use std::fmt;

/// A place in a file.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Position {
    /// Bytes from the start of the file or, within a compressed bundle, of what it expands to.
    pub offset: u64,
    /// Where in the file that bundle starts.
    pub compressed_at: Option<u64>,
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "offset {:#x}", self.offset)?;
        self.compressed_at.map_or(Ok(()), |at| write!(f, " of the bundle compressed at {at:#x}"))
    }
}

/// A file that is truncated, corrupted, foreign or past a [limit](crate::limits).
#[derive(Debug, thiserror::Error)]
#[error("at {position}: {kind}")]
pub struct Error {
    /// Where the fault shows.
    pub position: Position,
    /// What is there.
    pub kind: ErrorKind,
}

/// What is wrong at an [`Error`]'s position.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "each variant's message explains its fields")]
pub enum ErrorKind {
    /// The first bytes are not those of the format.
    #[error("expected {expected}, found {}", found_bytes(.found))]
    Magic { expected: &'static str, found: Vec<u8> },
    /// Something reaches past the end of what holds it.
    #[error("{what} takes {size} bytes, but the data ends at {end:#x}")]
    Truncated { what: &'static str, size: u64, end: u64 },
    /// A field has a value that its format does not allow, or that this crate does not read.
    #[error("{field} is {value} ({value:#x}); expected {expected}")]
    Value { field: &'static str, value: u64, expected: &'static str },
    /// A size is past its limit.
    #[error("{size} bytes for {what}; the limit is {limit}")]
    Limit { what: &'static str, size: u64, limit: u64 },
    /// An archive's member header is malformed.
    #[error("{cause}, found {}", found_bytes(.found))]
    Archive { cause: object::Error, found: Vec<u8> },
    /// A metadata note is not MessagePack of the specified shape.
    #[error("bad metadata after {}: {cause}", found_bytes(.before))]
    Metadata { cause: rmp_serde::decode::Error, before: Vec<u8> },
    /// The metadata describes a kernel that the image does not have.
    #[error("the metadata names the kernel descriptor {0:?}, but no such symbol is defined")]
    MissingDescriptor(String),
    /// Compressed data is corrupted.
    #[error("the data that starts with {} does not decompress: {cause}", found_bytes(.found))]
    Decompression { cause: std::io::Error, found: Vec<u8> },
    /// A well-formed host file holds nothing for an AMD GPU.
    #[error("this file, which starts with {}, holds no AMD GPU image", found_bytes(.found))]
    NoImage { found: Vec<u8> },
}

fn found_bytes(bytes: &[u8]) -> String {
    if bytes.is_empty() { "no bytes".into() } else { format!("\"{}\"", bytes.escape_ascii()) }
}
