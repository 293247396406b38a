//! Copies between the host and a device, which the records list and the card's caches feel.

use std::sync::{Arc, Mutex};

use simulator::timing::Model;
use simulator::{AllocationKind, Device};
use simulator_mapping::Copied;

use crate::{System, lock, records};

/// Each device's, if they have any.
static MODELS: Mutex<Vec<Arc<Model>>> = Mutex::new(Vec::new());

pub(crate) fn start(devices: &[Device]) {
    *lock(&MODELS) = devices.iter().filter_map(Device::model).cloned().collect();
    simulator_mapping::on_copy(add);
}

fn add(copied: Copied) {
    if let Some(model) = lock(&MODELS).get(copied.device as usize).filter(|_| copied.is_to_device) {
        model.copied_in(copied.address..copied.address.saturating_add(copied.bytes));
    }
    records::add_copy(copied);
}

impl System {
    /// A client other than libomptarget, which tells of its own, has copied so many bytes.
    pub fn copied(&self, to: u64, from: u64, bytes: u64) {
        let device = |address| {
            let allocation = self.memory.find(address)?;
            matches!(allocation.kind, AllocationKind::Device | AllocationKind::Image)
                .then(|| (allocation.devices.trailing_zeros(), address))
        };
        if let (to @ Some((device, address)), None) | (to @ None, Some((device, address))) =
            (device(to), device(from))
        {
            add(Copied { is_to_device: to.is_some(), device, address, bytes, ..Copied::default() });
        }
    }
}
