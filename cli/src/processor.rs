//! Processors as users name them.

use gcnrt_abi::processor::{Processor, TargetId};

/// Reads a target ID. If it is a product's name instead, the error gives that product's processor.
pub fn parse(typed: &str) -> Result<TargetId, String> {
    TargetId::parse(typed).map_err(|error| match Processor::of_product(typed) {
        Some(processor) => format!("that is a product; name its processor, {processor}"),
        None => error.to_string(),
    })
}
