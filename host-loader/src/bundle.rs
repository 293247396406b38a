//! Choosing among the images of a bundle, such as `gcnrt build` writes for several processors.

use std::borrow::Cow;

use code_object::Binary;
use gcnrt_abi::processor::TargetId;

use crate::{Error, Result};

/// The code object in `file` that suits `device` best: one for its own processor before a generic one.
/// A file that is no bundle is its own only image.
pub fn image_for(file: &[u8], device: TargetId) -> Result<Cow<'_, [u8]>> {
    if !code_object::is_container(file) {
        return Ok(file.into());
    }
    let mut images = Vec::new();
    code_object::for_each_image(file, |image| {
        if let Binary::Hsa(object) = image.parse()? {
            images.push((object.target, image.bytes().to_vec()));
        }
        Ok(())
    })?;
    images.sort_by_key(|(target, _)| (!device.runs(target), target.processor != device.processor));
    match images.into_iter().next() {
        Some((target, bytes)) if device.runs(&target) => Ok(bytes.into()),
        Some((image, _)) => Err(Error::WrongProcessor { image, device }),
        None => Err(Error::NotLinked),
    }
}
