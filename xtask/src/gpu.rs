//! The machine's GPU.

use anyhow::{Context, Result};
use gcnrt_abi::processor::TargetId;
use host_loader::Hsa;

/// What the first GPU is. The error says why there is none.
pub fn first() -> Result<TargetId> {
    Ok(Hsa::system()?.devices().first().context("HSA lists no GPU")?.target())
}
