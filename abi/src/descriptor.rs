//! The kernel descriptor: the 64 bytes from which the command processor starts a kernel.
//!
//! Every bit is kept, reserved ones too, so decoding and encoding lose nothing.
//!
//! ```
//! use gcnrt_abi::descriptor::KernelDescriptor;
//!
//! let mut bytes = [0; KernelDescriptor::SIZE];
//! bytes[57] = 0x08;
//! let mut descriptor = KernelDescriptor::from_bytes(&bytes);
//! assert!(descriptor.properties.uses_dynamic_stack());
//! descriptor.properties.set_uses_dynamic_stack(false);
//! assert_eq!(descriptor.to_bytes(), [0; 64]);
//! ```

use bitfield::bitfield;

use crate::processor::{Family, Processor, WaveSize};

/// The descriptor of one kernel, found at the symbol `<kernel>.kd`.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct KernelDescriptor {
    /// The static LDS of a workgroup, in bytes.
    pub group_segment_fixed_size: u32,
    /// The fixed stack frame of a work-item, in bytes.
    pub private_segment_fixed_size: u32,
    /// The bytes of arguments, implicit ones included; zero if the compiler did not say.
    pub kernarg_size: u32,
    /// Reserved.
    pub reserved0: [u8; 4],
    /// From the descriptor to the kernel's first instruction, in bytes.
    pub entry_offset: i64,
    /// Reserved.
    pub reserved1: [u8; 20],
    /// `COMPUTE_PGM_RSRC3`.
    pub rsrc3: Rsrc3,
    /// `COMPUTE_PGM_RSRC1`.
    pub rsrc1: Rsrc1,
    /// `COMPUTE_PGM_RSRC2`.
    pub rsrc2: Rsrc2,
    /// Which user SGPRs are set up, the wave size and the kind of stack.
    pub properties: CodeProperties,
    /// Which arguments arrive in SGPRs.
    pub kernarg_preload: KernargPreload,
    /// Reserved.
    pub reserved2: [u8; 4],
}

impl KernelDescriptor {
    /// Its size in bytes, which is also its alignment in a code object.
    pub const SIZE: usize = 64;

    /// What follows the kernel's name in the name of the descriptor's symbol.
    pub const SUFFIX: &str = ".kd";

    /// Decodes a descriptor.
    pub fn from_bytes(bytes: &[u8; Self::SIZE]) -> Self {
        fn at<const N: usize>(bytes: &[u8], offset: usize) -> [u8; N] {
            core::array::from_fn(|index| bytes[offset + index])
        }
        Self {
            group_segment_fixed_size: u32::from_le_bytes(at(bytes, 0)),
            private_segment_fixed_size: u32::from_le_bytes(at(bytes, 4)),
            kernarg_size: u32::from_le_bytes(at(bytes, 8)),
            reserved0: at(bytes, 12),
            entry_offset: i64::from_le_bytes(at(bytes, 16)),
            reserved1: at(bytes, 24),
            rsrc3: Rsrc3(u32::from_le_bytes(at(bytes, 44))),
            rsrc1: Rsrc1(u32::from_le_bytes(at(bytes, 48))),
            rsrc2: Rsrc2(u32::from_le_bytes(at(bytes, 52))),
            properties: CodeProperties(u16::from_le_bytes(at(bytes, 56))),
            kernarg_preload: KernargPreload(u16::from_le_bytes(at(bytes, 58))),
            reserved2: at(bytes, 60),
        }
    }

    /// Encodes the descriptor.
    pub fn to_bytes(&self) -> [u8; Self::SIZE] {
        let fields: [&[u8]; 12] = [
            &self.group_segment_fixed_size.to_le_bytes(),
            &self.private_segment_fixed_size.to_le_bytes(),
            &self.kernarg_size.to_le_bytes(),
            &self.reserved0,
            &self.entry_offset.to_le_bytes(),
            &self.reserved1,
            &self.rsrc3.0.to_le_bytes(),
            &self.rsrc1.0.to_le_bytes(),
            &self.rsrc2.0.to_le_bytes(),
            &self.properties.0.to_le_bytes(),
            &self.kernarg_preload.0.to_le_bytes(),
            &self.reserved2,
        ];
        let mut bytes = [0; Self::SIZE];
        bytes.iter_mut().zip(fields.into_iter().flatten()).for_each(|(to, from)| *to = *from);
        bytes
    }

    /// The kernel's wave size.
    pub fn wave(&self) -> WaveSize {
        if self.properties.wave32() { WaveSize::Wave32 } else { WaveSize::Wave64 }
    }

    /// The vector registers that each work-item may use, AGPRs included where they share a file.
    pub fn vgprs(&self, processor: &Processor) -> u32 {
        self.rsrc1.vgprs(processor, self.wave())
    }
}

bitfield! {
    /// `COMPUTE_PGM_RSRC1`: register counts and the initial floating-point mode.
    #[repr(transparent)]
    #[derive(Clone, Copy, Default, PartialEq, Eq)]
    pub struct Rsrc1(u32);
    impl Debug;
    /// Blocks of vector registers, less one. See [`Self::vgprs`].
    pub vgpr_blocks, set_vgpr_blocks: 5, 0;
    /// Blocks of scalar registers, less one. See [`Self::sgprs`].
    pub sgpr_blocks, set_sgpr_blocks: 9, 6;
    /// The initial priority of a wave.
    pub priority, set_priority: 11, 10;
    /// Rounding of `f32`: 0 to nearest even, 1 up, 2 down, 3 towards zero.
    pub float_round_mode_32, set_float_round_mode_32: 13, 12;
    /// Rounding of `f16` and `f64`.
    pub float_round_mode_16_64, set_float_round_mode_16_64: 15, 14;
    /// Subnormal `f32`: bit 0 keeps them in sources, bit 1 in results.
    pub float_denorm_mode_32, set_float_denorm_mode_32: 17, 16;
    /// Subnormal `f16` and `f64`.
    pub float_denorm_mode_16_64, set_float_denorm_mode_16_64: 19, 18;
    /// Before gfx12, clamping turns NaN into zero. From gfx12, waves are scheduled round robin.
    pub dx10_clamp, set_dx10_clamp: 21;
    /// Before gfx12, signalling NaNs are quieted as IEEE 754 asks.
    pub ieee_mode, set_ieee_mode: 23;
    /// From gfx9, `f16` overflow gives the largest finite value and not infinity.
    pub fp16_overflow, set_fp16_overflow: 26;
    /// From gfx10, a workgroup spreads over both compute units of a workgroup processor.
    pub wgp_mode, set_wgp_mode: 29;
    /// From gfx10, loads and samples complete in order with each other.
    pub memory_ordered, set_memory_ordered: 30;
    /// From gfx10, every wave makes progress, and not only the oldest.
    pub forward_progress, set_forward_progress: 31;
}

impl Rsrc1 {
    /// The vector registers that each work-item may use.
    pub fn vgprs(&self, processor: &Processor, wave: WaveSize) -> u32 {
        let block = match (processor.family, wave) {
            (Family::Gfx125, _) => 16,
            (Family::Gfx90a | Family::Gfx94, _) | (_, WaveSize::Wave32) => 8,
            (_, WaveSize::Wave64) => 4,
        };
        (self.vgpr_blocks() + 1) * block
    }

    /// The scalar registers that each wave asks for; `None` from gfx10, where it gets them all.
    pub fn sgprs(&self, processor: &Processor) -> Option<u32> {
        (processor.generation() < 10).then(|| (self.sgpr_blocks() + 1) * 8)
    }
}

bitfield! {
    /// `COMPUTE_PGM_RSRC2`: which registers are set up when a wave starts.
    #[repr(transparent)]
    #[derive(Clone, Copy, Default, PartialEq, Eq)]
    pub struct Rsrc2(u32);
    impl Debug;
    /// The wave has scratch memory.
    pub private_segment, set_private_segment: 0;
    /// The number of user SGPRs, but for its top bit on gfx125x. See [`Self::user_sgprs`].
    pub user_sgpr_count, set_user_sgpr_count: 5, 1;
    /// Before gfx12, there is a trap handler. On gfx120x, VGPRs are allocated dynamically.
    pub trap_handler, set_trap_handler: 6;
    /// The workgroup's number in X arrives in an SGPR.
    pub workgroup_id_x, set_workgroup_id_x: 7;
    /// The workgroup's number in Y arrives in an SGPR.
    pub workgroup_id_y, set_workgroup_id_y: 8;
    /// The workgroup's number in Z arrives in an SGPR.
    pub workgroup_id_z, set_workgroup_id_z: 9;
    /// The wave's place in its workgroup arrives in an SGPR.
    pub workgroup_info, set_workgroup_info: 10;
    /// Which of the work-item's numbers arrive in VGPRs: 0 for X, 1 with Y, 2 with Y and Z.
    pub workitem_id, set_workitem_id: 12, 11;
    /// Blocks of LDS. Zero under AMDHSA, where the dispatch packet gives the size.
    pub lds_blocks, set_lds_blocks: 23, 15;
    /// Which arithmetic exceptions trap.
    pub exceptions, set_exceptions: 30, 24;
}

impl Rsrc2 {
    /// The number of user SGPRs, which the system SGPRs follow.
    pub fn user_sgprs(&self, processor: &Processor) -> u32 {
        let top_bit = processor.family == Family::Gfx125 && self.trap_handler();
        self.user_sgpr_count() | u32::from(top_bit) << 5
    }
}

bitfield! {
    /// `COMPUTE_PGM_RSRC3`, whose fields depend on the family.
    #[repr(transparent)]
    #[derive(Clone, Copy, Default, PartialEq, Eq)]
    pub struct Rsrc3(u32);
    impl Debug;
    /// gfx90a to gfx950: blocks of four VGPRs before the first AGPR, less one.
    pub accum_blocks, set_accum_blocks: 5, 0;
    /// gfx90a to gfx950: the waves of a workgroup may run on different compute units.
    pub workgroup_split, set_workgroup_split: 16;
    /// gfx10 and gfx11: blocks of eight VGPRs that the halves of a wave64 share.
    pub shared_vgpr_blocks, set_shared_vgpr_blocks: 3, 0;
}

impl Rsrc3 {
    /// gfx90a to gfx950: the index of the first AGPR in the unified register file.
    pub fn accum_offset(&self) -> u32 {
        (self.accum_blocks() + 1) * 4
    }
}

bitfield! {
    /// The kernel's code properties. The first seven ask for user SGPRs, which arrive in this order.
    #[repr(transparent)]
    #[derive(Clone, Copy, Default, PartialEq, Eq)]
    pub struct CodeProperties(u16);
    impl Debug;
    /// Four SGPRs: the buffer descriptor of scratch memory.
    pub private_segment_buffer, set_private_segment_buffer: 0;
    /// Two SGPRs: the address of the dispatch packet.
    pub dispatch_ptr, set_dispatch_ptr: 1;
    /// Two SGPRs: the address of the queue.
    pub queue_ptr, set_queue_ptr: 2;
    /// Two SGPRs: the address of the arguments.
    pub kernarg_segment_ptr, set_kernarg_segment_ptr: 3;
    /// Two SGPRs: the index of the dispatch packet.
    pub dispatch_id, set_dispatch_id: 4;
    /// Two SGPRs: what the kernel needs to set up `FLAT_SCRATCH`.
    pub flat_scratch_init, set_flat_scratch_init: 5;
    /// One SGPR: the size of a work-item's private segment.
    pub private_segment_size, set_private_segment_size: 6;
    /// Waves have 32 lanes, not 64.
    pub wave32, set_wave32: 10;
    /// The stack may grow past the fixed frame; from code object version 5.
    pub uses_dynamic_stack, set_uses_dynamic_stack: 11;
}

bitfield! {
    /// The arguments that arrive in SGPRs, behind those that [`CodeProperties`] asks for.
    #[repr(transparent)]
    #[derive(Clone, Copy, Default, PartialEq, Eq)]
    pub struct KernargPreload(u16);
    impl Debug;
    /// How many 32-bit words are loaded.
    pub length, set_length: 6, 0;
    /// The index of the first.
    pub offset, set_offset: 15, 7;
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_bit_survives_decoding_and_encoding() {
        assert_eq!(size_of::<KernelDescriptor>(), KernelDescriptor::SIZE);
        for bit in 0..8 * KernelDescriptor::SIZE {
            let mut bytes = [0; KernelDescriptor::SIZE];
            bytes[bit / 8] = 1 << (bit % 8);
            assert_eq!(KernelDescriptor::from_bytes(&bytes).to_bytes(), bytes, "bit {bit}");
        }
    }
}
