//! Processors as users name them.

use gcnrt_abi::processor::{Processor, TargetId};

/// Reads a target ID. If it is a product's name instead, the error gives that product's processor.
pub fn parse(typed: &str) -> Result<TargetId, String> {
    TargetId::parse(typed).map_err(|error| hint(typed).unwrap_or_else(|| error.to_string()))
}

/// What to say to someone who has named a product.
pub fn hint(typed: &str) -> Option<String> {
    let processor = Processor::of_product(typed)?;
    Some(format!("that is a product; name its processor, {processor}"))
}
