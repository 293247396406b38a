//! The MessagePack metadata note that AMDHSA and AMDPAL share.

use std::fmt;
use std::io::Cursor;

use serde::de::{DeserializeOwned, Deserializer, Visitor};

use crate::elf::Note;
use crate::span::Span;
use crate::{Error, ErrorKind, limits};

pub(crate) fn is_metadata(note: &Note<'_>) -> bool {
    (note.owner, note.kind) == (b"AMDGPU", 32)
}

pub(crate) fn decode<T: DeserializeOwned>(data: Span<'_>) -> Result<T, Error> {
    data.limit("a metadata note", data.len(), limits::METADATA_BYTES)?;
    let mut reader = rmp_serde::Deserializer::new(Cursor::new(data.bytes));
    reader.set_max_depth(limits::METADATA_DEPTH);
    T::deserialize(&mut reader).map_err(|cause| {
        let end = reader.position();
        let before = data.bytes[..end as usize].rchunks(24).next().unwrap_or_default().to_vec();
        data.error(end, ErrorKind::Metadata { cause, before })
    })
}

/// Reads a symbol's name, which need not be UTF-8, as the symbol table's names are read.
pub(crate) fn symbol_name<'de, D: Deserializer<'de>>(deserializer: D) -> Result<String, D::Error> {
    struct Lossy;
    impl Visitor<'_> for Lossy {
        type Value = String;

        fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
            f.write_str("a symbol's name")
        }

        fn visit_str<E>(self, name: &str) -> Result<String, E> {
            Ok(name.to_owned())
        }

        fn visit_bytes<E>(self, name: &[u8]) -> Result<String, E> {
            Ok(String::from_utf8_lossy(name).into_owned())
        }
    }
    deserializer.deserialize_str(Lossy)
}
