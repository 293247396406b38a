//! What a check can find, and how it is put into words.

use std::fmt;

use gcnrt_abi::environment::DeviceEnvironment;
use gcnrt_abi::processor::{Processor, TargetId, WaveSize};

use crate::pal::{Mapping, StageKind};

/// A [`Problem`] or a [`Remark`] with what it is about. It displays as one sentence, which holds
/// names from the file as they are.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Finding<T> {
    /// What it is about.
    pub subject: Subject,
    /// What was found.
    pub what: T,
}

impl<T: fmt::Display> fmt::Display for Finding<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.subject {
            Subject::Image => f.write_str("the image"),
            Subject::Environment(name) => write!(f, "`{name}`"),
            Subject::Kernel(name) => write!(f, "kernel `{name}`"),
            Subject::Stage(stage) => write!(f, "stage {}", stage.name()),
            Subject::Function(name) => write!(f, "function `{name}`"),
        }?;
        write!(f, " {}", self.what)
    }
}

/// A part of an image.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Subject {
    /// All of it.
    Image,
    /// The device environment, by its symbol.
    Environment(String),
    /// A kernel, by its demangled name.
    Kernel(String),
    /// A hardware stage.
    Stage(StageKind),
    /// A shader function, by its demangled name.
    Function(String),
}

/// Something that has a limit and may have a budget.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Resource {
    /// Vector registers per work-item.
    Vgprs,
    /// Bytes of LDS per workgroup.
    Lds,
    /// Bytes of stack per work-item.
    Stack,
}

impl fmt::Display for Resource {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Vgprs => "VGPRs",
            Self::Lds => "bytes of LDS",
            Self::Stack => "bytes of stack per work-item",
        })
    }
}

/// A reason why code will not launch, will misbehave, or is over its budget.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs, reason = "each variant's message explains it")]
pub enum Problem {
    #[error("asks for {asked} {resource}; {processor} allows {limit}")]
    PastLimit { resource: Resource, asked: u32, limit: u32, processor: &'static Processor },
    #[error("asks for {asked} {resource}; the budget is {budget}")]
    OverBudget { resource: Resource, asked: u32, budget: u32 },
    #[error("is compiled for wave{}, which {processor} does not have", .wave.lanes())]
    WaveSize { wave: WaveSize, processor: &'static Processor },
    #[error("is compiled for {built_for}, and must be compiled again to run on {device}")]
    OtherTarget { built_for: TargetId, device: TargetId },
    #[error("is LLVM bitcode, and cannot be held to a budget before it is linked")]
    BudgetForBitcode,
    #[error(
        "disagrees with itself about {field}: {descriptor} in its descriptor, {metadata} in its metadata"
    )]
    Disagreement { field: &'static str, descriptor: u32, metadata: u32 },

    #[error(
        "has {0} bytes; libomptarget 22 silently skips it unless it has {size}",
        size = size_of::<DeviceEnvironment>()
    )]
    EnvironmentSize(u64),
    #[error("is the name from before LLVM 16, so libomptarget 22 silently skips it")]
    EnvironmentName,
    #[error("is local or hidden, so libomptarget silently skips it")]
    EnvironmentHidden,

    #[error("needs {bytes} bytes of LDS, but its registers allocate {blocks} blocks of {granule}")]
    TooFewLdsBlocks { bytes: u32, blocks: u32, granule: u32 },
    #[error("asks for {asked} user data registers; it has {count} on {processor}")]
    UserDataCount { asked: u32, count: u32, processor: &'static Processor },
    #[error("has {mapping} in user data register {register}, but loads only {loaded} registers")]
    NotLoaded { mapping: Mapping, register: u32, loaded: u32 },
    #[error("has {mapping} in user data register {register}, which {rule}")]
    Misplaced { mapping: Mapping, register: u32, rule: Rule },
}

/// A rule for what a user data register may hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs, reason = "each variant's message explains it")]
pub enum Rule {
    #[error("is past the last entry, {}", Mapping::ENTRIES - 1)]
    EntryRange,
    #[error("belongs in register {0}")]
    FixedRegister(u32),
    #[error("only the first stage of a graphics pipeline can have")]
    FirstStageOnly,
    #[error("only compute can have")]
    ComputeOnly,
    #[error("only the pixel stage can have")]
    PixelOnly,
    #[error("only one stage of a pipeline can have")]
    OneStageOnly,
    #[error("needs the next register too, for the high half of its address")]
    NeedsNextRegister,
}

/// Something to know that is not certain to be a [`Problem`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs, reason = "each variant's message explains it")]
pub enum Remark {
    #[error("is LLVM bitcode: its kernels have no registers or sizes before it is linked")]
    Bitcode,
    #[error("is code object version {0}; libomptarget 22 needs 5 or 6, and else runs on the host")]
    OldVersion(u8),
    #[error("has no metadata, so its arguments are unknown and its registers are whole blocks")]
    NoMetadata,
    #[error("has a dynamic stack, of which only the fixed frame is held to the budget")]
    UnboundedStack,
    #[error(
        "has a fixed frame of {frame} bytes, but libomptarget gives it {default} unless \
         LIBOMPTARGET_STACK_SIZE is set; `gcnrt run` sets that"
    )]
    FramePastDefault { frame: u32, default: u32 },
    #[error("takes too many registers for a workgroup of {0} work-items, which it allows")]
    WorkgroupTooLarge(u32),
    #[error(
        "is given {blocks} blocks of LDS, which is {bytes} bytes; llc 22 counts gfx950's LDS in \
         2048-byte blocks, so if it compiled this, the code uses up to {meant} bytes"
    )]
    LlcLdsEncoding { blocks: u32, bytes: u32, meant: u32 },
    #[error("has {mapping} in user data register {register}")]
    UndocumentedMapping { mapping: Mapping, register: u32 },
}
