//! A hardware stage, put together from named fields and from register values.

use std::collections::BTreeMap;

use gcnrt_abi::descriptor::{Rsrc1, Rsrc2};
use gcnrt_abi::processor::{Processor, WaveSize};

use super::metadata::{Pipeline, Shader, key};
use super::{Mapping, StageKind, UserData};
use crate::Resources;
use crate::resources::workgroup_size;

/// One hardware stage of a pipeline.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Stage {
    /// Which one.
    pub kind: StageKind,
    /// The symbol of its code if the metadata has that, and else PAL's name for the entry point.
    pub name: String,
    /// What it takes.
    pub resources: Resources,
    /// The blocks of LDS in `COMPUTE_PGM_RSRC2`, which metadata before version 3.0 holds.
    pub encoded_lds_blocks: Option<u32>,
    /// The work-items in a workgroup, if the metadata says.
    pub workgroup_size: Option<u32>,
    /// How many user data registers the hardware is told to load, if the metadata says.
    pub user_sgprs: Option<u32>,
    /// Its user data registers that are mapped, in order.
    pub user_data: Vec<UserData>,
}

/// The most user data registers that any stage has. Other registers lie beyond.
const MOST_USER_DATA: u32 = 32;
const COMPUTE_NUM_THREAD_X: u32 = 0x2e07;

impl Pipeline {
    fn register(&self, number: u32) -> Option<u32> {
        self.registers.get(&number).copied()
    }

    fn declares(&self, kind: StageKind) -> bool {
        self.stages.contains_key(&key(kind)) || self.register(kind.rsrc1_register()).is_some()
    }

    /// The stage whose code gets the user data registers that are named after `bank`.
    fn owner(&self, bank: StageKind, processor: &Processor) -> StageKind {
        // gfx9 alone feeds the merged geometry stage from the export stage's registers.
        let merged = processor.generation() == 9 && !self.declares(StageKind::Es);
        if bank == StageKind::Es && merged { StageKind::Gs } else { bank }
    }

    fn user_data(&self, kind: StageKind, shader: &Shader, processor: &Processor) -> Vec<UserData> {
        let mut values: BTreeMap<u32, u32> = (0..).zip(shader.user_data.iter().copied()).collect();
        for bank in StageKind::ALL.into_iter().filter(|&bank| self.owner(bank, processor) == kind) {
            let first = bank.first_user_data_register();
            let registers = self.registers.range(first..first + MOST_USER_DATA);
            values.extend(registers.map(|(number, &value)| (number - first, value)));
        }
        let mapped = values
            .into_iter()
            .map(|(register, value)| UserData { register, mapping: Mapping(value) });
        mapped.filter(|data| data.mapping != Mapping::UNUSED).collect()
    }

    /// The wave size that the registers select, where there are any.
    fn wave(&self, kind: StageKind) -> Option<WaveSize> {
        const COMPUTE_DISPATCH_INITIATOR: u32 = 0x2e00;
        const SPI_PS_IN_CONTROL: u32 = 0xa1b6;
        const VGT_SHADER_STAGES_EN: u32 = 0xa2d5;
        let (register, bit) = match kind {
            StageKind::Cs => (COMPUTE_DISPATCH_INITIATOR, 15),
            StageKind::Ps => (SPI_PS_IN_CONTROL, 15),
            StageKind::Hs => (VGT_SHADER_STAGES_EN, 21),
            StageKind::Gs => (VGT_SHADER_STAGES_EN, 22),
            StageKind::Vs => (VGT_SHADER_STAGES_EN, 23),
            StageKind::Ls | StageKind::Es => return None,
        };
        self.register(kind.rsrc1_register())?;
        let wave32 = self.register(register).is_some_and(|value| value >> bit & 1 != 0);
        Some(if wave32 { WaveSize::Wave32 } else { WaveSize::Wave64 })
    }

    pub(super) fn stage(&self, kind: StageKind, processor: &Processor) -> Option<Stage> {
        let absent = Shader::default();
        let shader = self.stages.get(&key(kind)).unwrap_or(&absent);
        let user_data = self.user_data(kind, shader, processor);
        if !self.declares(kind) && user_data.is_empty() {
            return None;
        }

        // The low bits of both registers mean the same in every stage.
        let rsrc1 = self.register(kind.rsrc1_register()).map(Rsrc1);
        let rsrc2 = self.register(kind.rsrc1_register() + 1).map(Rsrc2);
        let compute = kind == StageKind::Cs;
        let encoded_lds_blocks = rsrc2.filter(|_| compute).map(|rsrc2| rsrc2.lds_blocks());
        let pixel_lds = rsrc2.filter(|_| kind == StageKind::Ps).map(|rsrc2| {
            let block = if processor.generation() >= 11 { 1024 } else { processor.lds_granule };
            (rsrc2.0 >> 8 & 0xff) * block
        });
        let wave = shader.wave().or(self.wave(kind)).unwrap_or(processor.default_wave());
        let encoded = Resources {
            wave,
            vgprs: rsrc1.map_or(0, |rsrc1| rsrc1.vgprs(processor, wave)),
            sgprs: rsrc1.and_then(|rsrc1| rsrc1.sgprs(processor)).unwrap_or(0),
            lds_bytes: pixel_lds.unwrap_or(encoded_lds_blocks.unwrap_or(0) * processor.lds_granule),
            wgp_mode: compute && rsrc1.is_some_and(|rsrc1| rsrc1.wgp_mode()),
            ..Resources::none(processor)
        };

        let threads = |axis| self.register(COMPUTE_NUM_THREAD_X + axis).unwrap_or(0) & 0xffff;
        let workgroup = shader.workgroup.or(compute.then(|| [0, 1, 2].map(threads)));
        // Zero says nothing: llc leaves the field to its front end, and 32 does not fit in it.
        let encoded_user_sgprs = rsrc2.map(|rsrc2| rsrc2.user_sgpr_count()).filter(|&n| n != 0);
        let name = shader.entry_point_symbol.as_ref().or(shader.entry_point.as_ref());
        Some(Stage {
            kind,
            name: name.cloned().unwrap_or_else(|| format!("_amdgpu_{}_main", kind.name())),
            resources: shader.resources(encoded),
            encoded_lds_blocks,
            workgroup_size: workgroup.and_then(workgroup_size),
            user_sgprs: shader.user_sgprs.or(encoded_user_sgprs),
            user_data,
        })
    }
}

impl Shader {
    fn wave(&self) -> Option<WaveSize> {
        self.wave_lanes.and_then(WaveSize::from_lanes)
    }

    /// What the named fields say, and `otherwise` where they are silent.
    pub(super) fn resources(&self, otherwise: Resources) -> Resources {
        Resources {
            wave: self.wave().unwrap_or(otherwise.wave),
            vgprs: self.vgprs.unwrap_or(otherwise.vgprs),
            agprs: self.agprs,
            sgprs: self.sgprs.unwrap_or(otherwise.sgprs),
            lds_bytes: self.lds_bytes.unwrap_or(otherwise.lds_bytes),
            stack_bytes: self.scratch_bytes.max(self.frame_bytes),
            dynamic_stack: false,
            wgp_mode: self.wgp_mode.unwrap_or(otherwise.wgp_mode),
        }
    }
}

impl Resources {
    pub(super) fn none(processor: &Processor) -> Self {
        Self {
            wave: processor.default_wave(),
            vgprs: 0,
            agprs: 0,
            sgprs: 0,
            lds_bytes: 0,
            stack_bytes: 0,
            dynamic_stack: false,
            wgp_mode: false,
        }
    }
}
