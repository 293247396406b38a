//! AMDPAL objects: the pipelines of AMD's graphics drivers. `docs/amdpal.md` has the convention.

mod metadata;
mod stage;
mod user_data;

use std::fmt;

use gcnrt_abi::processor::{Processor, TargetId};

pub use stage::Stage;
pub use user_data::{Mapping, StageKind, UserData, table_address};

use crate::elf::{Elf, Note};
use crate::span::Span;
use crate::{Error, Resources, msgpack};

/// An AMDPAL object, which holds one pipeline or a library of shader functions.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PalObject {
    /// The processor that it was compiled for. Features are left open, because LLVM and PAL encode
    /// them differently under the same ABI version.
    pub target: TargetId,
    /// Whether it is linked.
    pub linked: bool,
    /// How its metadata is written.
    pub format: Format,
    /// The pipeline's name.
    pub name: Option<String>,
    /// The pipeline's type, such as `VsPs`.
    pub pipeline_type: Option<String>,
    /// The first application entry that is read from the spill table, if any is.
    pub spill_threshold: Option<u32>,
    /// Its hardware stages, in the order of the pipeline.
    pub stages: Vec<Stage>,
    /// Its shader functions, by name.
    pub functions: Vec<Function>,
}

/// How the metadata of an AMDPAL object is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// There is none, as in an object without code.
    Absent,
    /// Pairs of a register and its value.
    Legacy,
    /// MessagePack, with its major and minor version if it states them.
    MessagePack(Option<(u32, u32)>),
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Absent => f.write_str("no metadata"),
            Self::Legacy => f.write_str("legacy register note"),
            Self::MessagePack(None) => f.write_str("metadata without a version"),
            Self::MessagePack(Some((major, minor))) => write!(f, "metadata {major}.{minor}"),
        }
    }
}

/// A function that shaders call.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Function {
    /// Its symbol.
    pub name: String,
    /// What it takes. Its wave size is not recorded, and is given as the processor's default.
    pub resources: Resources,
}

impl PalObject {
    pub(crate) fn from_elf(elf: &Elf<'_>, processor: &'static Processor) -> Result<Self, Error> {
        let notes = elf.notes()?;
        let is_legacy = |note: &Note<'_>| (note.owner, note.kind) == (b"AMD", 12);
        let (format, pipeline) = if let Some(note) = only(&notes, msgpack::is_metadata)? {
            metadata::from_msgpack(note)?
        } else if let Some(note) = only(&notes, is_legacy)? {
            metadata::from_legacy(note)?
        } else {
            (Format::Absent, metadata::Pipeline::default())
        };
        let stages =
            StageKind::ALL.iter().filter_map(|&kind| pipeline.stage(kind, processor)).collect();
        let functions = pipeline.functions.into_iter().map(|(name, shader)| Function {
            name,
            resources: shader.resources(Resources::none(processor)),
        });
        Ok(Self {
            target: processor.into(),
            linked: elf.is_linked(),
            format,
            name: pipeline.name,
            pipeline_type: pipeline.kind,
            spill_threshold: pipeline.spill_threshold.filter(|&entry| entry < 0xffff),
            stages,
            functions: functions.collect(),
        })
    }

    /// The stage that fetches vertices, if there are graphics stages before the pixel stage.
    pub fn first_stage(&self) -> Option<StageKind> {
        self.stages.first().map(|stage| stage.kind).filter(|&kind| kind < StageKind::Ps)
    }
}

/// The one note of a kind. A link of several objects has several, which no driver would merge.
fn only<'a>(notes: &[Note<'a>], wanted: fn(&Note<'_>) -> bool) -> Result<Option<Span<'a>>, Error> {
    let found: Vec<_> = notes.iter().filter(|note| wanted(note)).map(|note| note.data).collect();
    match found.get(1) {
        Some(second) => {
            Err(second.bad_value(0, "the number of metadata notes", found.len() as u64, "1"))
        }
        None => Ok(found.first().copied()),
    }
}
