//! The AMDPAL metadata notes. The legacy note is read into the shape of the MessagePack one.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::{Format, StageKind};
use crate::span::Span;
use crate::{Error, msgpack};

#[derive(Deserialize)]
struct Document {
    #[serde(rename = "amdpal.version")]
    version: Option<(u32, u32)>,
    /// The specification has a list here, but a file is one pipeline to PAL and to LLVM.
    #[serde(rename = "amdpal.pipelines", default)]
    pipelines: [Pipeline; 1],
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Pipeline {
    #[serde(rename = ".name")]
    pub name: Option<String>,
    #[serde(rename = ".type")]
    pub kind: Option<String>,
    #[serde(rename = ".hardware_stages")]
    pub stages: BTreeMap<String, Shader>,
    #[serde(rename = ".shader_functions")]
    pub functions: BTreeMap<String, Shader>,
    #[serde(rename = ".registers")]
    pub registers: BTreeMap<u32, u32>,
    #[serde(rename = ".spill_threshold")]
    pub spill_threshold: Option<u32>,
}

/// A hardware stage or a shader function.
#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Shader {
    #[serde(rename = ".entry_point")]
    pub entry_point: Option<String>,
    #[serde(rename = ".entry_point_symbol")]
    pub entry_point_symbol: Option<String>,
    #[serde(rename = ".vgpr_count")]
    pub vgprs: Option<u32>,
    #[serde(rename = ".agpr_count")]
    pub agprs: u32,
    #[serde(rename = ".sgpr_count")]
    pub sgprs: Option<u32>,
    #[serde(rename = ".lds_size")]
    pub lds_bytes: Option<u32>,
    #[serde(rename = ".scratch_memory_size")]
    pub scratch_bytes: u32,
    #[serde(rename = ".stack_frame_size_in_bytes")]
    pub frame_bytes: u32,
    #[serde(rename = ".wavefront_size")]
    pub wave_lanes: Option<u32>,
    #[serde(rename = ".wgp_mode")]
    pub wgp_mode: Option<bool>,
    #[serde(rename = ".threadgroup_dimensions")]
    pub workgroup: Option<[u32; 3]>,
    #[serde(rename = ".user_sgprs")]
    pub user_sgprs: Option<u32>,
    #[serde(rename = ".user_data_reg_map")]
    pub user_data: Vec<u32>,
}

pub(super) fn key(stage: StageKind) -> String {
    format!(".{}", stage.name())
}

pub(super) fn from_msgpack(data: Span<'_>) -> Result<(Format, Pipeline), Error> {
    let Document { version, pipelines: [pipeline] } = msgpack::decode(data)?;
    Ok((Format::MessagePack(version), pipeline))
}

/// Reads pairs of a register and its value. What no register holds has made-up register numbers,
/// in runs of one for each stage.
pub(super) fn from_legacy(data: Span<'_>) -> Result<(Format, Pipeline), Error> {
    const VGPRS: u32 = 0x1000_0021;
    const SGPRS: u32 = 0x1000_0028;
    const SCRATCH_BYTES: u32 = 0x1000_0044;

    let mut pipeline = Pipeline::default();
    for at in (0..data.len()).step_by(8) {
        let pair = data.number("a register and its value", at, 8)?;
        pipeline.registers.insert(pair as u32, (pair >> 32) as u32);
    }
    for stage in StageKind::ALL {
        let values = [VGPRS, SGPRS, SCRATCH_BYTES]
            .map(|first| pipeline.registers.get(&(first + stage as u32)).copied());
        if let [vgprs, sgprs, scratch] = values
            && values.iter().flatten().any(|&value| value != 0)
        {
            let scratch_bytes = scratch.unwrap_or(0);
            let shader = Shader { vgprs, sgprs, scratch_bytes, ..Shader::default() };
            pipeline.stages.insert(key(stage), shader);
        }
    }
    Ok((Format::Legacy, pipeline))
}
