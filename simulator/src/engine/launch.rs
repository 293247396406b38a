//! What the command processor does: it reads the packet and the kernel descriptor, and sets up each
//! wave.

use std::sync::Arc;

use gcnrt_abi::descriptor::KernelDescriptor;
use gcnrt_abi::dispatch::DispatchPacket;
use gcnrt_abi::processor::{Family, MAX_WORKGROUP_SIZE, WaveSize};

use super::group::Group;
use crate::execute::{Registers, Team, WAVE_SCRATCH, Wave, check_mode};
use crate::instruction::{Scalar, sgpr};
use crate::memory::GARBAGE;
use crate::{Config, Dispatch, FaultKind, Image, Memory};

/// Before scratch was architected, a kernel adds this to the queue's scratch address itself.
const SCRATCH_WAVE_OFFSET: u64 = 0x1_0000;

/// Reads the fields of a packet that describe the kernel.
pub(crate) fn read_packet(memory: &Memory, address: u64) -> Result<DispatchPacket, FaultKind> {
    let mut bytes = [0; size_of::<DispatchPacket>()];
    memory.read(address, &mut bytes).map_err(|_| FaultKind::UnreadablePacket(address))?;
    let half = |offset: usize| u16::from_le_bytes(bytes.as_chunks().0[offset / 2]);
    let word = |offset: usize| u32::from_le_bytes(bytes.as_chunks().0[offset / 4]);
    let pointer = |offset: usize| u64::from_le_bytes(bytes.as_chunks().0[offset / 8]);
    Ok(DispatchPacket {
        workgroup_size: [4, 6, 8].map(half),
        grid_size: [12, 16, 20].map(word),
        private_segment_size: word(24),
        group_segment_size: word(28),
        kernel_object: pointer(32),
        kernarg_address: pointer(40),
        ..DispatchPacket::default()
    })
}

/// A dispatch that the device can run.
pub(crate) struct Launch<'a> {
    pub config: &'a Config,
    pub dispatch: &'a Dispatch<'a>,
    pub image: Arc<Image>,
    pub packet: DispatchPacket,
    pub descriptor: KernelDescriptor,
    /// The workgroups in each dimension.
    groups: [u32; 3],
}

impl<'a> Launch<'a> {
    pub fn new(
        config: &'a Config,
        dispatch: &'a Dispatch<'a>,
        image: Arc<Image>,
        packet: DispatchPacket,
        descriptor: KernelDescriptor,
    ) -> Result<Self, FaultKind> {
        let DispatchPacket { workgroup_size: group, grid_size: grid, .. } = packet;
        let threads: u64 = group.iter().copied().map(u64::from).product();
        if !(1..=MAX_WORKGROUP_SIZE.into()).contains(&threads) || grid.contains(&0) {
            return Err(FaultKind::InvalidGrid { grid, group });
        }
        let processor = config.processor;
        let (bytes, limit) = (packet.group_segment_size, processor.lds_bytes);
        if bytes > limit {
            return Err(FaultKind::TooMuchLds { bytes, limit, processor: processor.name });
        }
        let bytes = packet.private_segment_size;
        let limit = processor
            .max_stack(descriptor.wave())
            .ok_or(FaultKind::Unsupported("wave32 on a processor that has none"))?;
        if bytes > limit {
            return Err(FaultKind::TooMuchStack { bytes, limit, processor: processor.name });
        }
        let groups = [0, 1, 2].map(|axis| grid[axis].div_ceil(group[axis].into()));
        check_mode(first_mode(&descriptor))?;
        Ok(Self { config, dispatch, image, packet, descriptor, groups })
    }

    pub fn group_count(&self) -> u64 {
        self.groups.iter().fold(1, |count: u64, &groups| count.saturating_mul(groups.into()))
    }

    /// How many workgroups the device holds at once.
    pub fn resident_groups(&self) -> usize {
        let threads: u32 = self.packet.workgroup_size.iter().copied().map(u32::from).product();
        let by_waves =
            self.config.waves_per_compute_unit() / threads.div_ceil(self.descriptor.wave().lanes());
        let by_lds = self.config.processor.lds_bytes / self.packet.group_segment_size.max(1);
        by_waves.min(by_lds).max(1) as usize * self.config.compute_units.get() as usize
    }

    /// The place in each dimension of the workgroup with this number.
    pub fn team_id(&self, number: u64) -> [u32; 3] {
        let [columns, rows, _] = self.groups.map(u64::from);
        [number % columns, number / columns % rows, number / columns / rows].map(|id| id as u32)
    }

    /// The workgroup with this number, about to start.
    pub fn group(&self, number: u64) -> Group {
        let id = self.team_id(number);
        let size = [0, 1, 2].map(|axis| {
            let whole = u32::from(self.packet.workgroup_size[axis]);
            whole.min(self.packet.grid_size[axis] - id[axis] * whole)
        });
        let firsts = (0..size.iter().product()).step_by(self.descriptor.wave().lanes() as usize);
        let waves = firsts.map(|first| self.wave(id, size, first)).collect();
        let mut lds =
            GARBAGE.to_le_bytes().repeat(self.packet.group_segment_size.div_ceil(4) as usize);
        lds.truncate(self.packet.group_segment_size as usize);
        let compute_unit = (number % u64::from(self.config.compute_units.get())) as u32;
        Group::new(Team { number, id, compute_unit, lds }, waves)
    }

    fn wave(&self, id: [u32; 3], size: [u32; 3], first: u32) -> Wave {
        let (processor, rsrc2) = (self.config.processor, self.descriptor.rsrc2);
        let mut registers =
            first_registers(self.config, self.dispatch, &self.packet, &self.descriptor);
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
                registers.rows[0].0[lane].set(ids.iter().rev().fold(0, |high, id| high << 10 | id));
            } else {
                registers.rows.iter().zip(ids).for_each(|(row, id)| row.0[lane].set(*id));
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

fn first_mode(descriptor: &KernelDescriptor) -> u32 {
    let rsrc1 = descriptor.rsrc1;
    let rounding_and_subnormals = rsrc1.0 >> 12 & 0xff;
    rounding_and_subnormals | u32::from(rsrc1.dx10_clamp()) << 8 | u32::from(rsrc1.ieee_mode()) << 9
}

/// What all waves of a dispatch start with.
fn first_registers(
    config: &Config,
    dispatch: &Dispatch,
    packet: &DispatchPacket,
    descriptor: &KernelDescriptor,
) -> Registers {
    let processor = config.processor;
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
        (wanted.dispatch_ptr(), &pair(dispatch.packet)),
        (wanted.queue_ptr(), &pair(dispatch.queue)),
        (wanted.kernarg_segment_ptr(), &pair(packet.kernarg_address)),
        (wanted.dispatch_id(), &pair(dispatch.id)),
        (wanted.flat_scratch_init(), &scratch),
        (wanted.private_segment_size(), &[packet.private_segment_size]),
    ];
    let user = user.into_iter().filter(|(wanted, _)| *wanted).flat_map(|(_, words)| words);
    registers.scalars.iter_mut().zip(user).for_each(|(register, word)| *register = *word);
    registers
}
