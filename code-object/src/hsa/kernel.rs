//! A kernel, put together from its descriptor, its metadata and its OpenMP environment.

use std::mem::offset_of;

use gcnrt_abi::descriptor::KernelDescriptor;
use gcnrt_abi::environment::{KernelEnvironment, execution_mode};
use gcnrt_abi::llvm::RELEASES;
use gcnrt_abi::processor::{MAX_WORKGROUP_SIZE, Processor};

use super::{Argument, Metadata};
use crate::resources::workgroup_size;
use crate::span::Span;
use crate::{Error, Resources};

/// A kernel of an AMDHSA code object.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Kernel {
    /// Its symbol's name, mangled as it is. The descriptor's symbol has `.kd` after that.
    pub name: String,
    /// What it takes. Sizes are the descriptor's, which is what a loader goes by; register counts
    /// are the metadata's, since the descriptor has only whole blocks.
    pub resources: Resources,
    /// Its descriptor.
    pub descriptor: KernelDescriptor,
    /// Its metadata, which assembly source may leave out.
    pub metadata: Option<Metadata>,
    /// Its environment, if it is an OpenMP kernel. Its addresses, which loading fills in, are zero.
    /// So is its number of slots, since LLVM 23.
    pub environment: Option<KernelEnvironment>,
    /// The global `<kernel>_exec_mode`, which is all that an OpenMP kernel had before LLVM 18.
    pub exec_mode: Option<u8>,
}

/// How the threads of an OpenMP kernel start.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ExecutionMode {
    /// One thread runs the sequential part, and the others wait for parallel regions.
    Generic,
    /// Every thread runs the whole kernel.
    Spmd,
    /// Written as generic and rewritten as SPMD by the optimiser.
    GenericSpmd,
    /// SPMD with a thread for each iteration of its loop.
    NoLoop,
    /// Neither: the kernel does not use the runtime.
    Bare,
}

impl ExecutionMode {
    fn from_bits(bits: u8) -> Self {
        match (bits & execution_mode::GENERIC != 0, bits & execution_mode::SPMD != 0) {
            _ if bits & execution_mode::NO_LOOP != 0 => Self::NoLoop,
            (true, true) => Self::GenericSpmd,
            (true, false) => Self::Generic,
            (false, true) => Self::Spmd,
            (false, false) => Self::Bare,
        }
    }

    /// Its name, in lower case.
    pub fn name(self) -> &'static str {
        match self {
            Self::Generic => "generic",
            Self::Spmd => "spmd",
            Self::GenericSpmd => "generic-spmd",
            Self::NoLoop => "spmd-no-loop",
            Self::Bare => "bare",
        }
    }
}

impl Kernel {
    pub(super) fn new(
        name: &str,
        processor: &Processor,
        version: u8,
        descriptor: KernelDescriptor,
        metadata: Option<Metadata>,
    ) -> Self {
        let stated = metadata.as_ref();
        let resources = Resources {
            wave: descriptor.wave(),
            vgprs: stated.map_or(descriptor.vgprs(processor), |metadata| metadata.vgprs),
            agprs: stated.map_or(0, |metadata| metadata.agprs),
            sgprs: stated.map_or(descriptor.rsrc1.sgprs(processor).unwrap_or(0), |m| m.sgprs),
            lds_bytes: descriptor.group_segment_fixed_size,
            stack_bytes: descriptor.private_segment_fixed_size,
            // Before version 5 the bit means nothing, and the fixed size includes a guess instead.
            dynamic_stack: version >= 5 && descriptor.properties.uses_dynamic_stack(),
            wgp_mode: descriptor.rsrc1.wgp_mode(),
        };
        Self {
            name: name.to_owned(),
            resources,
            descriptor,
            metadata,
            environment: None,
            exec_mode: None,
        }
    }

    /// Its arguments, the implicit ones included; none without metadata.
    pub fn arguments(&self) -> &[Argument] {
        self.metadata.as_ref().map_or(&[], |metadata| &metadata.arguments)
    }

    /// The bytes that its arguments take.
    pub fn kernarg_bytes(&self) -> u32 {
        self.metadata.as_ref().map_or(self.descriptor.kernarg_size, |m| m.kernarg_bytes)
    }

    /// The most work-items that a workgroup of it may have.
    pub fn max_workgroup_size(&self) -> u32 {
        self.metadata.as_ref().map_or(MAX_WORKGROUP_SIZE, |metadata| {
            workgroup_size(metadata.required_workgroup).unwrap_or(metadata.max_workgroup_size)
        })
    }

    /// Its execution mode, if it is an OpenMP kernel.
    pub fn execution_mode(&self) -> Option<ExecutionMode> {
        let bits = self.environment.map(|environment| environment.execution_mode);
        bits.or(self.exec_mode).map(ExecutionMode::from_bits)
    }
}

pub(super) fn read_environment(span: Span<'_>) -> Result<KernelEnvironment, Error> {
    macro_rules! field {
        ($name:ident: $type:ty) => {{
            let offset = offset_of!(KernelEnvironment, $name) as u64;
            span.number("a kernel environment", offset, size_of::<$type>() as u64)? as $type
        }};
    }
    let counts_slots = !RELEASES
        .iter()
        .any(|it| it.has_slot_for_each_team && it.kernel_environment_bytes as u64 == span.len());
    Ok(KernelEnvironment {
        uses_generic_state_machine: field!(uses_generic_state_machine: u8),
        may_nest_parallelism: field!(may_nest_parallelism: u8),
        execution_mode: field!(execution_mode: u8),
        min_threads: field!(min_threads: i32),
        max_threads: field!(max_threads: i32),
        min_teams: field!(min_teams: i32),
        max_teams: field!(max_teams: i32),
        reduction_slot_bytes: field!(reduction_slot_bytes: i32),
        reduction_slots: if counts_slots { field!(reduction_slots: i32) } else { 0 },
        ..KernelEnvironment::default()
    })
}
