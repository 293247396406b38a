//! What the command processor does: it reads the packet and the kernel descriptor, and checks them.

use std::sync::Arc;

use gcnrt_abi::descriptor::KernelDescriptor;
use gcnrt_abi::dispatch::DispatchPacket;
use gcnrt_abi::processor::MAX_WORKGROUP_SIZE;

use crate::execute::check_mode;
use crate::start::first_mode;
use crate::{AllocationKind, Gpu, Image, LaunchError, Memory, Refusal, Site};

/// Where a dispatch comes from.
#[derive(Clone, Copy, Debug, Default)]
pub struct Request {
    /// The address of the AQL dispatch packet. Kernels read it, so it must be in [`Memory`] and stay as it is.
    pub packet: u64,
    /// What the kernel gets as its queue pointer.
    pub queue: u64,
    /// What the kernel gets as its dispatch id.
    pub id: u64,
}

/// A dispatch that the device can run.
#[non_exhaustive]
pub struct Launch<'a> {
    /// The device.
    pub gpu: &'a Gpu,
    /// Where it came from.
    pub request: Request,
    /// Its packet.
    pub packet: DispatchPacket,
    /// The kernel's image.
    pub image: Arc<Image>,
    /// All that were loaded on the device as it began, any of which it may call.
    pub images: Vec<Arc<Image>>,
    /// Its name, without `.kd`.
    pub kernel: String,
    /// Its descriptor.
    pub descriptor: KernelDescriptor,
}

impl<'a> Launch<'a> {
    /// Reads and checks a dispatch. The packet's header and completion signal are the caller's business.
    pub fn new(gpu: &'a Gpu, request: Request) -> Result<Self, Refusal> {
        let nameless = |cause| Refusal { kernel: None, cause };
        let packet = read_packet(&gpu.memory, request.packet).map_err(nameless)?;
        let unknown = || nameless(LaunchError::UnknownKernel(packet.kernel_object));
        let images = gpu.images();
        let named = |image: &Arc<Image>| {
            Some((image.clone(), image.kernel_at(packet.kernel_object)?.into()))
        };
        let (image, kernel) = images.iter().find_map(named).ok_or_else(unknown)?;
        let mut descriptor = [0; KernelDescriptor::SIZE];
        gpu.memory.read(packet.kernel_object, &mut descriptor).map_err(|_| unknown())?;
        let descriptor = KernelDescriptor::from_bytes(&descriptor);
        let launch = Self { gpu, request, packet, image, images, kernel, descriptor };
        match launch.check() {
            Ok(()) => Ok(launch),
            Err(cause) => Err(Refusal { kernel: Some(launch.kernel), cause }),
        }
    }

    fn check(&self) -> Result<(), LaunchError> {
        let DispatchPacket { workgroup_size: group, grid_size: grid, .. } = self.packet;
        let threads: u64 = group.iter().copied().map(u64::from).product();
        if !(1..=MAX_WORKGROUP_SIZE.into()).contains(&threads) || grid.contains(&0) {
            return Err(LaunchError::InvalidGrid { grid, group });
        }
        let (bytes, limit) = (self.packet.group_segment_size, self.gpu.processor.lds_bytes);
        if bytes > limit {
            return Err(LaunchError::TooMuchLds { bytes, limit });
        }
        let bytes = self.packet.private_segment_size;
        let limit = self.gpu.processor.max_stack(self.descriptor.wave());
        let limit = limit.ok_or(LaunchError::Unsupported("wave32 on a processor that has none"))?;
        if bytes > limit {
            return Err(LaunchError::TooMuchStack { bytes, limit });
        }
        check_mode(first_mode(&self.descriptor)).map(drop).map_err(LaunchError::Unsupported)
    }

    /// The workgroups in each dimension.
    fn grid(&self) -> [u64; 3] {
        let DispatchPacket { workgroup_size, grid_size, .. } = self.packet;
        [0, 1, 2].map(|axis| grid_size[axis].div_ceil(workgroup_size[axis].into()).into())
    }

    /// How many workgroups it has.
    pub fn workgroups(&self) -> u64 {
        self.grid().into_iter().fold(1, u64::saturating_mul)
    }

    /// The work-items in a whole workgroup.
    pub fn workgroup_size(&self) -> u32 {
        self.packet.workgroup_size.into_iter().map(u32::from).product()
    }

    /// The place in each dimension of the workgroup with this number.
    pub(crate) fn workgroup_id(&self, number: u64) -> [u32; 3] {
        let [columns, rows, _] = self.grid();
        [number % columns, number / columns % rows, number / columns / rows].map(|id| id as u32)
    }

    /// The image that holds `address`, or else the kernel's own.
    #[cold]
    pub fn image_at(&self, address: u64) -> &Arc<Image> {
        let mut images = [&self.image].into_iter().chain(&self.images);
        images.find(|image| image.addresses().contains(&address)).unwrap_or(&self.image)
    }

    /// Describes a work-item of the workgroup with this number, and the instruction at `pc`.
    pub fn site(&self, workgroup: u64, thread: u32, pc: u64) -> Site {
        let image = self.image_at(pc);
        Site {
            team: self.workgroup_id(workgroup),
            thread,
            instruction: image.code().instruction(pc).map_or("?", |found| found.mnemonic()),
            offset: pc.wrapping_sub(image.addresses().start),
            locations: image.locate(pc),
        }
    }

    /// Whether the host may store to `address` at any time. It does not change what describes the launch.
    pub fn is_hosts(&self, address: u64) -> bool {
        let memory = &self.gpu.memory;
        memory.find(address).is_none_or(|found| {
            let fixed = [self.packet.kernarg_address, self.request.packet];
            !matches!(found.kind, AllocationKind::Device | AllocationKind::Image)
                && fixed.into_iter().all(|address| memory.find(address) != Some(found))
        })
    }
}

fn read_packet(memory: &Memory, address: u64) -> Result<DispatchPacket, LaunchError> {
    let mut bytes = [0; size_of::<DispatchPacket>()];
    memory.read(address, &mut bytes).map_err(|_| LaunchError::UnreadablePacket(address))?;
    Ok(DispatchPacket::from_bytes(&bytes))
}
