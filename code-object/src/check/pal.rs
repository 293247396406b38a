//! The checks of an AMDPAL object.

use std::collections::BTreeSet;

use gcnrt_abi::processor::Processor;

use super::{Checker, Problem, Remark, Rule, Subject};
use crate::pal::{Mapping, PalObject, Stage, StageKind, UserData};

/// The block in which llc 22 counts gfx950's LDS, where the hardware counts 1280 bytes.
const LLC_GFX950_GRANULE: u32 = 2048;

impl Checker<'_> {
    pub(super) fn pal_object(&mut self, object: &PalObject) {
        let processor = self.criteria.processor(object.target);
        let mut in_earlier_stages = BTreeSet::new();
        for stage in &object.stages {
            self.subject = Subject::Stage(stage.kind);
            self.resources(&stage.resources, processor);
            self.lds_encoding(stage, object.target.processor);
            self.register_count(stage, processor);
            for &data in &stage.user_data {
                let UserData { register, mapping } = data;
                if let Some(rule) = broken_rule(object, stage, data, &in_earlier_stages) {
                    self.problem(Problem::Misplaced { mapping, register, rule });
                } else if mapping.entry().is_none() && mapping.special().is_none() {
                    self.remark(Remark::UndocumentedMapping { mapping, register });
                }
            }
            in_earlier_stages.extend(stage.user_data.iter().map(|data| data.mapping));
        }
        for function in &object.functions {
            self.subject = Subject::Function(self.readable(&function.name));
            self.resources(&function.resources, processor);
        }
    }

    fn lds_encoding(&mut self, stage: &Stage, built_for: &Processor) {
        let (bytes, granule) = (stage.resources.lds_bytes, built_for.lds_granule);
        let blocks = stage.encoded_lds_blocks.unwrap_or(built_for.lds_blocks(bytes));
        let too_few = blocks < built_for.lds_blocks(bytes);
        if too_few {
            self.problem(Problem::TooFewLdsBlocks { bytes, blocks, granule });
        }
        // An object does not record its compiler, so this is said wherever llc could have written
        // the number. From version 3.0, llc writes its own count times the hardware's granule.
        let could_be_llc = (1..=built_for.lds_bytes / LLC_GFX950_GRANULE).contains(&blocks)
            && (too_few || bytes % granule == 0);
        if built_for.name == "gfx950" && could_be_llc {
            let (bytes, meant) = (blocks * granule, blocks * LLC_GFX950_GRANULE);
            self.remark(Remark::LlcLdsEncoding { blocks, bytes, meant });
        }
    }

    fn register_count(&mut self, stage: &Stage, processor: &'static Processor) {
        let end = |data: &UserData| data.register + data.mapping.registers();
        let count = stage.kind.user_data_registers(processor);
        let asked = stage.user_data.iter().map(end).chain(stage.user_sgprs).max().unwrap_or(0);
        if asked > count {
            self.problem(Problem::UserDataCount { asked, count, processor });
        } else if let Some(loaded) = stage.user_sgprs
            && let Some(&UserData { register, mapping }) =
                stage.user_data.iter().find(|d| end(d) > loaded)
        {
            self.problem(Problem::NotLoaded { mapping, register, loaded });
        }
    }
}

fn broken_rule(
    object: &PalObject,
    stage: &Stage,
    UserData { register, mapping }: UserData,
    in_earlier_stages: &BTreeSet<Mapping>,
) -> Option<Rule> {
    let compute = stage.kind == StageKind::Cs;
    let first = object.first_stage() == Some(stage.kind);
    // A task shader runs as compute, and gets the draw index as the first stage of its pipeline.
    let task = compute && object.pipeline_type.as_deref() == Some("TaskMesh");
    let next_is_taken = || {
        let next = stage.user_data.binary_search_by_key(&(register + 1), |data| data.register);
        next.is_ok()
    };
    Some(match mapping {
        Mapping::GLOBAL_TABLE if register != 0 => Rule::FixedRegister(0),
        Mapping::PER_SHADER_TABLE if register != 1 => Rule::FixedRegister(1),
        Mapping::BASE_VERTEX | Mapping::BASE_INSTANCE if !first => Rule::FirstStageOnly,
        Mapping::DRAW_INDEX if !first && !task => Rule::FirstStageOnly,
        Mapping::WORKGROUP_COUNT if !compute => Rule::ComputeOnly,
        Mapping::UAV_EXPORT_TABLE if stage.kind != StageKind::Ps => Rule::PixelOnly,
        Mapping::STREAM_OUT_TABLE | Mapping::VERTEX_BUFFER_TABLE
            if in_earlier_stages.contains(&mapping) =>
        {
            Rule::OneStageOnly
        }
        _ if mapping.entry().is_some_and(|entry| entry >= Mapping::ENTRIES) => Rule::EntryRange,
        _ if mapping.registers() == 2 && next_is_taken() => Rule::NeedsNextRegister,
        _ => return None,
    })
}
