//! Tables from handles to objects. No number is used twice, so a stale or foreign handle is always noticed.

use std::collections::HashMap;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex};

use hsa_sys::Status;

use crate::lock;
use crate::refusal::Result;

pub struct Handles<T> {
    objects: Mutex<HashMap<u64, Arc<T>>>,
    /// The answer to a handle that is not in the table.
    invalid: Status,
}

impl<T> Handles<T> {
    pub fn new(invalid: Status) -> Self {
        Self { objects: Mutex::default(), invalid }
    }

    pub fn add(&self, object: impl Into<Arc<T>>) -> u64 {
        static NEXT: AtomicU64 = AtomicU64::new(1 << 16);
        let handle = NEXT.fetch_add(1, Ordering::Relaxed);
        self.insert(handle, object.into());
        handle
    }

    /// Adds an object whose handle is its address in simulated memory.
    pub fn insert(&self, address: u64, object: Arc<T>) {
        lock(&self.objects).insert(address, object);
    }

    pub fn get(&self, handle: u64) -> Result<Arc<T>> {
        Ok(lock(&self.objects).get(&handle).ok_or(self.invalid)?.clone())
    }

    pub fn remove(&self, handle: u64) -> Result<Arc<T>> {
        Ok(lock(&self.objects).remove(&handle).ok_or(self.invalid)?)
    }

    pub fn all(&self) -> Vec<Arc<T>> {
        lock(&self.objects).values().cloned().collect()
    }
}
