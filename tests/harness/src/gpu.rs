//! The machine's GPU.

use anyhow::{Context, Result, ensure};
use gcnrt_abi::processor::TargetId;
use host_loader::Hsa;

/// What the first GPU is. The error says why there is none.
pub fn first() -> Result<TargetId> {
    let hsa = Hsa::system()?;
    let devices = hsa.devices();
    let device = devices.first().context("HSA lists no GPU")?;
    let is_simulated = device.name().starts_with(simulator_settings::PRODUCT_PREFIX);
    ensure!(!is_simulated, "the HSA library {} is the simulator, not a GPU", hsa.path().display());
    Ok(device.target())
}
