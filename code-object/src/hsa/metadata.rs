//! The AMDHSA metadata note. Keys that are not listed here are passed over.

use serde::Deserialize;

use crate::msgpack::symbol_name;

#[derive(Deserialize)]
pub(super) struct Document {
    #[serde(rename = "amdhsa.kernels")]
    pub kernels: Vec<Metadata>,
}

/// What the metadata note says about a kernel.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
pub struct Metadata {
    /// The name of its descriptor's symbol.
    #[serde(rename = ".symbol", deserialize_with = "symbol_name")]
    pub symbol: String,
    /// Its arguments, the implicit ones included.
    #[serde(rename = ".args", default)]
    pub arguments: Vec<Argument>,
    /// The bytes that they take.
    #[serde(rename = ".kernarg_segment_size")]
    pub kernarg_bytes: u32,
    /// The alignment that they need.
    #[serde(rename = ".kernarg_segment_align")]
    pub kernarg_align: u32,
    /// Its static LDS, in bytes.
    #[serde(rename = ".group_segment_fixed_size")]
    pub lds_bytes: u32,
    /// Its fixed stack frame, in bytes.
    #[serde(rename = ".private_segment_fixed_size")]
    pub stack_bytes: u32,
    /// Whether its stack may grow past that; stated from code object version 5.
    #[serde(rename = ".uses_dynamic_stack")]
    pub dynamic_stack: Option<bool>,
    /// The lanes in a wave.
    #[serde(rename = ".wavefront_size")]
    pub wave_lanes: u32,
    /// The scalar registers that it uses.
    #[serde(rename = ".sgpr_count")]
    pub sgprs: u32,
    /// The vector registers that it uses, AGPRs included where they share a file.
    #[serde(rename = ".vgpr_count")]
    pub vgprs: u32,
    /// The accumulation registers that it uses.
    #[serde(rename = ".agpr_count", default)]
    pub agprs: u32,
    /// How often it spills a scalar register.
    #[serde(rename = ".sgpr_spill_count", default)]
    pub sgpr_spills: u32,
    /// How often it spills a vector register.
    #[serde(rename = ".vgpr_spill_count", default)]
    pub vgpr_spills: u32,
    /// The most work-items in a workgroup.
    #[serde(rename = ".max_flat_workgroup_size")]
    pub max_workgroup_size: u32,
    /// The only workgroup that it may be launched with, unless these are zeros.
    #[serde(rename = ".reqd_workgroup_size", default)]
    pub required_workgroup: [u32; 3],
    /// When it runs.
    #[serde(rename = ".kind", default)]
    pub kind: KernelKind,
}

/// When a kernel runs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum KernelKind {
    /// When the program launches it.
    #[default]
    Normal,
    /// After loading: it calls the constructors.
    Init,
    /// Before unloading: it calls the destructors.
    Fini,
}

/// One argument of a kernel.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
pub struct Argument {
    /// Its name in the source, if the compiler kept that.
    #[serde(rename = ".name", default, deserialize_with = "symbol_name")]
    pub name: String,
    /// Its type in the source, which OpenCL compilers record.
    #[serde(rename = ".type_name")]
    pub type_name: Option<String>,
    /// Its offset in the argument segment, in bytes.
    #[serde(rename = ".offset")]
    pub offset: u32,
    /// Its size in bytes.
    #[serde(rename = ".size")]
    pub size: u32,
    /// How it is set up: `by_value`, `global_buffer`, `hidden_block_count_x` and so on.
    #[serde(rename = ".value_kind")]
    pub value_kind: String,
    /// Where it points, if it is a pointer: `global`, `generic`, `local` and so on.
    #[serde(rename = ".address_space")]
    pub address_space: Option<String>,
}

impl Argument {
    /// Whether the loader supplies it, and not the caller.
    pub fn is_implicit(&self) -> bool {
        self.value_kind.starts_with("hidden_")
    }
}
