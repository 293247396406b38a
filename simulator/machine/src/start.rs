//! The state that a workgroup and its waves start in.

use gcnrt_abi::descriptor::KernelDescriptor;
use gcnrt_abi::processor::{Family, WaveSize};
use simulator_isa::instruction::{Scalar, sgpr};

use crate::execute::{Registers, WAVE_SCRATCH, Wave};
use crate::memory::GARBAGE;
use crate::workgroup::Resident;
use crate::{Launch, Workgroup};

/// Before scratch was architected, a kernel adds this to the queue's scratch address itself.
const SCRATCH_WAVE_OFFSET: u64 = 0x1_0000;

impl Launch<'_> {
    /// The workgroup with this number, about to start.
    pub(crate) fn start(&self, number: u64, compute_unit: u32) -> Resident {
        let id = self.workgroup_id(number);
        let size = [0, 1, 2].map(|axis| {
            let whole = u32::from(self.packet.workgroup_size[axis]);
            whole.min(self.packet.grid_size[axis] - id[axis] * whole)
        });
        let firsts = (0..size.iter().product()).step_by(self.descriptor.wave().lanes() as usize);
        let waves = firsts.map(|first| self.wave(id, size, first)).collect();
        let mut lds =
            GARBAGE.to_le_bytes().repeat(self.packet.group_segment_size.div_ceil(4) as usize);
        lds.truncate(self.packet.group_segment_size as usize);
        Resident::new(Workgroup { number, id, compute_unit, lds }, waves)
    }

    fn wave(&self, id: [u32; 3], size: [u32; 3], first: u32) -> Wave {
        let (processor, rsrc2) = (self.gpu.processor, self.descriptor.rsrc2);
        let mut registers = first_registers(self);
        let (lanes, threads) = (registers.lanes(), size.iter().product::<u32>());
        let active = lanes.min(threads - first);
        registers.write(Scalar::Pair(sgpr::EXEC), u64::MAX >> (64 - active));

        let system = [
            (rsrc2.workgroup_id_x(), id[0]),
            (rsrc2.workgroup_id_y(), id[1]),
            (rsrc2.workgroup_id_z(), id[2]),
            (rsrc2.workgroup_info(), u32::from(first == 0) << 31 | threads.div_ceil(lanes)),
            (
                rsrc2.private_segment() && !architected_scratch(processor.family),
                SCRATCH_WAVE_OFFSET as u32,
            ),
        ];
        let system = system.into_iter().filter(|(wanted, _)| *wanted).map(|(_, value)| value);
        let places = &mut registers.scalars[rsrc2.user_sgprs(processor) as usize..];
        places.iter_mut().zip(system).for_each(|(register, value)| *register = value);
        if processor.generation() >= 12 {
            let values = [id[2] << 16 | id[1], (first / lanes) << 25, id[0]];
            registers.scalars[usize::from(sgpr::TTMP) + 7..][..3].copy_from_slice(&values);
        }

        let packed = processor.family.has_unified_registers() || processor.generation() >= 11;
        for (lane, thread) in (first..first + active).enumerate() {
            let mut ids = if size[0] == threads {
                [thread, 0, 0]
            } else {
                [thread % size[0], thread / size[0] % size[1], thread / size[0] / size[1]]
            };
            let ids = &mut ids[..=rsrc2.workitem_id().min(2) as usize];
            if packed {
                registers.vgprs[0].0[lane]
                    .set(ids.iter().rev().fold(0, |high, id| high << 10 | id));
            } else {
                registers.vgprs.iter().zip(ids).for_each(|(vgpr, id)| vgpr.0[lane].set(*id));
            }
        }
        // A kernel that asks for preloaded arguments starts with code that loads them, for firmware
        // that does not.
        Wave::new(
            self.packet.kernel_object.wrapping_add_signed(self.descriptor.entry_offset),
            registers,
            first,
        )
    }
}

/// Whether the hardware sets up `FLAT_SCRATCH`.
fn architected_scratch(family: Family) -> bool {
    family == Family::Gfx94 || family.generation() >= 11
}

pub(crate) fn first_mode(descriptor: &KernelDescriptor) -> u32 {
    let rsrc1 = descriptor.rsrc1;
    let rounding_and_subnormals = rsrc1.0 >> 12 & 0xff;
    let flags = [(rsrc1.dx10_clamp(), 8), (rsrc1.ieee_mode(), 9), (rsrc1.fp16_overflow(), 23)];
    flags.iter().fold(rounding_and_subnormals, |mode, &(set, bit)| mode | u32::from(set) << bit)
}

/// What all waves of a dispatch start with.
fn first_registers(launch: &Launch) -> Registers {
    let Launch { gpu, request, packet, descriptor, .. } = launch;
    let processor = gpu.processor;
    let vgprs = descriptor.vgprs(processor) as u16;
    let agprs = match processor.family.has_unified_registers() {
        true => vgprs.saturating_sub(descriptor.rsrc3.accum_offset() as u16),
        false => {
            if processor.name == "gfx908" {
                vgprs
            } else {
                0
            }
        }
    };

    let flat_scratch =
        if processor.generation() == 9 { sgpr::FLAT_SCRATCH } else { sgpr::HIDDEN_FLAT_SCRATCH };
    let mut registers = Registers::new(
        vgprs,
        agprs,
        descriptor.wave() == WaveSize::Wave32,
        first_mode(descriptor),
        flat_scratch,
    );
    if architected_scratch(processor.family) {
        registers.write(Scalar::Pair(flat_scratch), WAVE_SCRATCH);
    }

    let pair = |value: u64| [value as u32, (value >> 32) as u32];
    let scratch = pair(WAVE_SCRATCH - SCRATCH_WAVE_OFFSET);
    let (swizzled, adds_lane) = (1 << 31, 1 << 23);
    let wanted = descriptor.properties;
    let user: [(bool, &[u32]); 7] = [
        (
            wanted.private_segment_buffer(),
            &[scratch[0], scratch[1] | swizzled, u32::MAX, adds_lane],
        ),
        (wanted.dispatch_ptr(), &pair(request.packet)),
        (wanted.queue_ptr(), &pair(request.queue)),
        (wanted.kernarg_segment_ptr(), &pair(packet.kernarg_address)),
        (wanted.dispatch_id(), &pair(request.id)),
        (wanted.flat_scratch_init(), &scratch),
        (wanted.private_segment_size(), &[packet.private_segment_size]),
    ];
    let user = user.into_iter().filter(|(wanted, _)| *wanted).flat_map(|(_, words)| words);
    registers.scalars.iter_mut().zip(user).for_each(|(register, word)| *register = *word);
    registers
}
