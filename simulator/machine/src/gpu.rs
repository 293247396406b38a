//! A device, and the images that are loaded on it.

use std::num::NonZero;
use std::sync::{Arc, Mutex, PoisonError, Weak};

use gcnrt_abi::descriptor::KernelDescriptor;
use gcnrt_abi::processor::Processor;

use crate::{Clock, Image, LoadError, Memory};

/// What lasts from one dispatch to the next. Several threads may load and launch at once.
#[derive(Debug)]
pub struct Gpu {
    /// The memory that it works on.
    pub memory: Arc<Memory>,
    /// Its number among the devices that share that, below 64.
    pub index: u32,
    /// The processor whose code it runs. It must be a simulated one.
    pub processor: &'static Processor,
    /// They bound how many workgroups are resident at once.
    pub compute_units: NonZero<u32>,
    /// What its kernels read as the time.
    pub clock: Clock,
    images: Mutex<Vec<Weak<Image>>>,
}

impl Gpu {
    /// A device with nothing loaded.
    pub fn new(
        memory: Arc<Memory>,
        index: u32,
        processor: &'static Processor,
        compute_units: NonZero<u32>,
        clock: Clock,
    ) -> Self {
        Self { memory, index, processor, compute_units, clock, images: Mutex::default() }
    }

    /// Loads a linked code object. Its kernels can be launched for as long as the image lives.
    pub fn load(&self, code_object: &[u8]) -> Result<Arc<Image>, LoadError> {
        let image = Arc::new(Image::load(&self.memory, self.processor, code_object)?);
        self.memory.grant(image.addresses().start, 1 << self.index)?;
        let mut images = self.images.lock().unwrap_or_else(PoisonError::into_inner);
        images.retain(|image| image.strong_count() > 0);
        images.push(Arc::downgrade(&image));
        Ok(image)
    }

    /// The image and the name of the kernel whose descriptor is at `address`.
    pub(crate) fn kernel_at(&self, address: u64) -> Option<(Arc<Image>, String)> {
        let images = self.images.lock().unwrap_or_else(PoisonError::into_inner);
        images.iter().filter_map(Weak::upgrade).find_map(|image| {
            let mut symbols = image.symbols().iter().filter(|symbol| symbol.address == address);
            let name = symbols
                .find_map(|symbol| symbol.name.strip_suffix(KernelDescriptor::SUFFIX))?
                .to_owned();
            Some((image, name))
        })
    }
}
