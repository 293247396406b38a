//! The rules for a dispatch packet. A GPU checks few of them, and breaking the others corrupts results in silence.
//!
//! The processor's own limits on LDS, stack and team size are the simulator's to check.

use std::sync::Arc;

use code_object::Kernel;
use gcnrt_abi::dispatch::DispatchPacket;
use hsa_sys::{FenceScope, Header, KERNARG_ALIGNMENT};

use crate::agent::Agent;
use crate::executable::Symbol;
use crate::pool::Pool;
use crate::refusal::{LaunchRule, Refusal, Result};
use crate::runtime::Runtime;

impl Runtime {
    /// Returns the kernel that a sound packet names.
    pub fn check_dispatch(&self, device: usize, packet: &DispatchPacket) -> Result<Arc<Symbol>> {
        check_format(packet)?;
        let unknown = || Refusal::UnknownKernel(packet.kernel_object);
        let symbol = self.frozen_symbols.get(packet.kernel_object).map_err(|_| unknown())?;
        let kernel =
            symbol.kernel.as_ref().filter(|_| symbol.device == device).ok_or_else(unknown)?;
        check_resources(kernel, packet)
            .and_then(|()| {
                check_implicit_arguments(kernel, packet, &self.arguments(device, kernel, packet)?)
            })
            .map_err(|rule| Refusal::Launch { kernel: kernel.name.clone(), rule })?;
        Ok(symbol)
    }

    fn arguments(
        &self,
        device: usize,
        kernel: &Kernel,
        packet: &DispatchPacket,
    ) -> Result<Vec<u8>, LaunchRule> {
        let (address, bytes) = (packet.kernarg_address, kernel.kernarg_bytes());
        if bytes == 0 {
            return Ok(Vec::new());
        }
        if !address.is_multiple_of(KERNARG_ALIGNMENT.into()) {
            return Err(LaunchRule::MisalignedArguments(address));
        }
        let read = || {
            let allocation = self
                .memory
                .find(address)
                .filter(|found| u64::from(bytes) <= found.end() - address)?;
            let granted = allocation.devices & Agent::Gpu(device).mask() != 0;
            (granted && self.allocations.pool_at(allocation.address)? == Pool::Kernarg)
                .then_some(())?;
            let mut arguments = vec![0; bytes as usize];
            self.memory.read(address, &mut arguments).ok().map(|()| arguments)
        };
        read().ok_or(LaunchRule::MisplacedArguments { address, bytes })
    }
}

/// The number of dimensions that the grid spreads over.
fn dimensions_used(packet: &DispatchPacket) -> u16 {
    let used = |&axis: &usize| packet.grid_size[axis] != 1 || packet.workgroup_size[axis] != 1;
    (1..3).rfind(used).map_or(1, |axis| axis as u16 + 1)
}

fn check_format(packet: &DispatchPacket) -> Result {
    let header = Header(packet.header);
    if packet.reserved0 != 0 || packet.reserved1 != 0 {
        Err(Refusal::ReservedFields)
    } else if header.acquire() != FenceScope::SYSTEM || header.release() != FenceScope::SYSTEM {
        Err(Refusal::WeakFence)
    } else if !(dimensions_used(packet)..=3).contains(&packet.setup) {
        Err(Refusal::Dimensions(packet.setup))
    } else {
        Ok(())
    }
}

fn check_resources(kernel: &Kernel, packet: &DispatchPacket) -> Result<(), LaunchRule> {
    let threads = packet.workgroup_size.into_iter().map(u64::from).product();
    if threads > u64::from(kernel.max_workgroup_size()) {
        Err(LaunchRule::TeamTooLarge { threads, limit: kernel.max_workgroup_size() })
    } else if packet.group_segment_size < kernel.resources.lds_bytes {
        Err(LaunchRule::TooLittleLds {
            bytes: packet.group_segment_size,
            needed: kernel.resources.lds_bytes,
        })
    } else {
        Ok(())
    }
}

/// Compares the implicit arguments with the packet. They are found through the metadata, and so independently of the
/// layout that `host-loader` writes.
fn check_implicit_arguments(
    kernel: &Kernel,
    packet: &DispatchPacket,
    arguments: &[u8],
) -> Result<(), LaunchRule> {
    for argument in kernel.arguments() {
        let Some(name) = argument.value_kind.strip_prefix("hidden_") else { continue };
        let bytes = arguments.iter().skip(argument.offset as usize).take(argument.size as usize);
        let value = bytes.rev().fold(0, |value, &byte| value << 8 | u64::from(byte));
        let (field, axis) = name.rsplit_once('_').unwrap_or_default();
        let axis = ["x", "y", "z"].iter().position(|&letter| letter == axis).unwrap_or(0);
        let (grid, group) =
            (u64::from(packet.grid_size[axis]), u64::from(packet.workgroup_size[axis].max(1)));
        let agrees = match (field, name) {
            ("block_count", _) => value == grid / group,
            ("group_size", _) => value == group,
            ("remainder", _) => value == grid % group,
            (_, "grid_dims") => (dimensions_used(packet).into()..=3).contains(&value),
            (_, "dynamic_lds_size") => {
                value <= (packet.group_segment_size - kernel.resources.lds_bytes).into()
            }
            _ => true,
        };
        if !agrees {
            return Err(LaunchRule::ImplicitArgument { name: name.into(), value });
        }
    }
    Ok(())
}
