//! A device, and the images that are loaded on it.

use std::num::NonZero;
use std::ops::Range;
use std::sync::{Arc, Mutex, OnceLock, PoisonError, Weak};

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
    interrupt: OnceLock<fn()>,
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
        let (images, interrupt) = Default::default();
        Self { memory, index, processor, compute_units, clock, images, interrupt }
    }

    /// Loads a linked code object. Its kernels can be launched for as long as the image lives.
    pub fn load(&self, code_object: &[u8]) -> Result<Arc<Image>, LoadError> {
        let image = Image::load(&self.memory, self.processor, code_object)?;
        self.memory.grant(image.addresses().start, 1 << self.index)?;
        Ok(self.add(image))
    }

    /// Takes on a code object that somebody else has loaded at `base`. What runs is what is in memory
    /// now; the file only gives names and lines.
    pub fn attach(&self, base: u64, code_object: &[u8]) -> Result<Arc<Image>, LoadError> {
        Ok(self.add(Image::attach(&self.memory, self.processor, base, code_object)?))
    }

    /// Takes on the code in `addresses`, which has no file, with one kernel whose descriptor is at `kernel`.
    pub fn attach_bare(
        &self,
        addresses: Range<u64>,
        kernel: u64,
        name: &str,
    ) -> Result<Arc<Image>, LoadError> {
        Ok(self.add(Image::bare(&self.memory, self.processor, addresses, kernel, name)?))
    }

    /// Has `handler` called whenever a wave interrupts the host. Only the first is kept.
    pub fn on_interrupt(&self, handler: fn()) {
        self.interrupt.get_or_init(|| handler);
    }

    pub(crate) fn interrupt(&self) {
        self.interrupt.get().inspect(|handler| handler());
    }

    fn add(&self, image: Image) -> Arc<Image> {
        let image = Arc::new(image);
        let mut images = self.images.lock().unwrap_or_else(PoisonError::into_inner);
        images.retain(|image| image.strong_count() > 0);
        images.push(Arc::downgrade(&image));
        image
    }

    /// The latest first, since a launch may still hold one whose place another has taken.
    pub(crate) fn images(&self) -> Vec<Arc<Image>> {
        let images = self.images.lock().unwrap_or_else(PoisonError::into_inner);
        images.iter().rev().filter_map(Weak::upgrade).collect()
    }
}
