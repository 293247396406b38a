//! Where workgroups are resident.

use gcnrt_abi::processor::{Occupancy, Usage};

use crate::Launch;

/// How a launch's workgroups fill the compute units.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Residency {
    /// The compute units that one workgroup spreads over: 2 in WGP mode, and otherwise 1.
    pub width: u32,
    /// How many workgroups those hold at once.
    pub capacity: u32,
    /// What limits that.
    pub occupancy: Occupancy,
}

impl Launch<'_> {
    /// How its workgroups fill the compute units.
    pub fn residency(&self) -> Residency {
        let (gpu, descriptor) = (self.gpu, &self.descriptor);
        let wgp_mode = gpu.processor.has_workgroup_processors()
            && descriptor.rsrc1.wgp_mode()
            && gpu.compute_units.get() > 1;
        let occupancy = gpu.processor.occupancy(&Usage {
            wave: descriptor.wave(),
            vgprs: descriptor.vgprs(gpu.processor),
            sgprs: descriptor.rsrc1.sgprs(gpu.processor).unwrap_or(0),
            lds_bytes: self.packet.group_segment_size,
            workgroup_size: self.workgroup_size(),
            wgp_mode,
        });
        // A compiler keeps a kernel within the workgroup size that it declares, and HSA holds a launch to that.
        Residency {
            width: 1 + u32::from(wgp_mode),
            capacity: occupancy.workgroups.max(1),
            occupancy,
        }
    }
}

/// How many of a launch's workgroups each compute unit holds. In WGP mode, a workgroup spreads over two
/// units, which count as one here.
pub(crate) struct ComputeUnits {
    resident: Vec<u32>,
    /// The most on each, by its wave slots, registers, LDS and barriers.
    capacity: u32,
    /// 2 in WGP mode, and otherwise 1.
    width: u32,
    /// The workgroups that there is room for on all of them.
    room: u32,
    /// Where the search for room starts.
    next: usize,
}

impl ComputeUnits {
    pub fn new(launch: &Launch) -> Self {
        let (Residency { capacity, width, .. }, units) =
            (launch.residency(), launch.gpu.compute_units.get());
        let count = units / width;
        Self { resident: vec![0; count as usize], capacity, width, room: count * capacity, next: 0 }
    }

    /// Makes a workgroup resident on the next unit that has room, and returns that unit's number.
    pub fn admit(&mut self) -> Option<u32> {
        self.room = self.room.checked_sub(1)?;
        let mut order = (self.next..self.resident.len()).chain(0..self.next);
        let index = order.find(|&index| self.resident[index] < self.capacity)?;
        self.resident[index] += 1;
        self.next = index + 1;
        Some(index as u32 * self.width)
    }

    /// Gives back the room of a workgroup that has ended.
    pub fn release(&mut self, unit: u32) {
        self.resident[(unit / self.width) as usize] -= 1;
        self.room += 1;
    }
}
