//! Typed device memory.

use std::marker::PhantomData;

use bytemuck::Pod;

use crate::hsa::{DeviceMemory, Region};
use crate::{Device, Result};

/// An array in one device's memory, which is freed when this is dropped.
#[derive(Debug)]
pub struct Buffer<T> {
    memory: DeviceMemory,
    len: usize,
    element: PhantomData<T>,
}

impl Device {
    /// A buffer that holds a copy of `values`.
    pub fn upload<T: Pod>(&self, values: &[T]) -> Result<Buffer<T>> {
        let memory = DeviceMemory::new(&self.gpu, size_of_val(values))?;
        let mut buffer = Buffer { memory, len: values.len(), element: PhantomData };
        buffer.write(values)?;
        Ok(buffer)
    }

    /// A buffer of `len` zeros.
    pub fn zeroed<T: Pod>(&self, len: usize) -> Result<Buffer<T>> {
        let memory = DeviceMemory::zeroed(&self.gpu, len.saturating_mul(size_of::<T>()))?;
        Ok(Buffer { memory, len, element: PhantomData })
    }
}

impl<T: Pod> Buffer<T> {
    /// The number of elements.
    pub fn len(&self) -> usize {
        self.len
    }

    /// Whether it has no elements.
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// Its address on the device, which is aligned to a page.
    pub fn address(&self) -> u64 {
        self.memory.address()
    }

    /// Overwrites it with as many values as it has.
    pub fn write(&mut self, values: &[T]) -> Result {
        self.region().write(bytemuck::cast_slice(values))
    }

    /// Copies it into as many values as it has.
    pub fn read(&self, values: &mut [T]) -> Result {
        self.region().read(bytemuck::cast_slice_mut(values))
    }

    /// Copies it to the host.
    pub fn to_vec(&self) -> Result<Vec<T>> {
        let mut values = vec![T::zeroed(); self.len];
        self.read(&mut values)?;
        Ok(values)
    }

    pub(crate) fn region(&self) -> Region<'_> {
        self.memory.region()
    }
}
