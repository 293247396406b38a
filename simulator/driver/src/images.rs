//! The code that ROCr has loaded.
//!
//! Instructions are fetched from the GPU's memory, and kept until ROCr has the caches invalidated. Names and source lines
//! come from the files that ROCr lists for debuggers.

use std::collections::HashMap;
use std::ffi::{CStr, OsStr};
use std::fs::File;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::FileExt;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

use percent_encoding::percent_decode_str;
use simulator::{AllocationKind, Device, Image};
use simulator_system::lock;

/// The most entries that are followed in the list, which ROCr may be changing.
const MAX_LISTED: usize = 1 << 16;
/// The size of an ELF header.
const HEADER_BYTES: usize = 64;

#[derive(Default)]
pub struct Images {
    /// The address of ROCr's `r_debug`.
    list: AtomicU64,
    /// For each device.
    fetched: Mutex<HashMap<usize, Vec<Arc<Image>>>>,
}

impl Images {
    pub fn follow(&self, r_debug: u64) {
        self.list.store(r_debug, Relaxed);
    }

    pub fn invalidate(&self, device: usize) {
        lock(&self.fetched).remove(&device);
    }

    /// Makes the kernel whose descriptor is at `kernel` known to `device`, with all that it could call, for as long as
    /// the result lives. Also says whether it is one of ROCr's own, which are in the host's memory and have no file.
    pub fn fetch(&self, device: &Device, kernel: u64) -> (Vec<Arc<Image>>, bool) {
        let gpu = device.gpu();
        let Some(home) = gpu.memory.find(kernel) else { return (Vec::new(), false) };
        let is_rocrs = home.kind != AllocationKind::Device;
        let mut fetched = lock(&self.fetched);
        let images = fetched.entry(gpu.index as usize).or_default();
        let is_known =
            |images: &[Arc<Image>]| images.iter().any(|image| image.kernel_at(kernel).is_some());
        if !is_rocrs && !is_known(images) {
            for (base, uri) in self.listed().unwrap_or_default() {
                let is_here =
                    gpu.memory.find(base).is_some_and(|it| it.devices >> gpu.index & 1 != 0);
                if is_here && images.iter().all(|image| image.addresses().start != base) {
                    images.extend(attach(device, base, &uri));
                }
            }
        }
        if !is_known(images) {
            let name = if is_rocrs { "ROCr's copy".into() } else { format!("{kernel:#x}") };
            images.extend(gpu.attach_bare(home.address..home.end(), kernel, &name));
        }
        (images.clone(), is_rocrs)
    }

    /// The address and the source of each code object. Reading through the kernel cannot fault.
    fn listed(&self) -> Option<Vec<(u64, String)>> {
        let process = File::open("/proc/self/mem").ok()?;
        let word = |address: u64| {
            let mut bytes = [0; 8];
            process.read_exact_at(&mut bytes, address).ok().map(|()| u64::from_ne_bytes(bytes))
        };
        let (mut entry, mut listed) = (word(self.list.load(Relaxed) + 8)?, Vec::new());
        while entry != 0 && listed.len() < MAX_LISTED {
            let mut name = vec![0; 3 * libc::PATH_MAX as usize];
            process.read_at(&mut name, word(entry.wrapping_add(8))?).ok()?;
            listed.push((
                word(entry)?,
                CStr::from_bytes_until_nul(&name).ok()?.to_string_lossy().into(),
            ));
            entry = word(entry.wrapping_add(24))?;
        }
        Some(listed)
    }
}

/// A client may have freed or replaced the source, and then the code has no names.
fn attach(device: &Device, base: u64, uri: &str) -> Option<Arc<Image>> {
    let (file, mut loaded) = (read(uri)?, [0; HEADER_BYTES]);
    device.memory().read(base, &mut loaded).ok()?;
    file.starts_with(&loaded).then(|| device.gpu().attach(base, &file).ok())?
}

/// Reads `file://PATH` or `memory://PROCESS`, each perhaps with `#offset=N&size=N`.
fn read(uri: &str) -> Option<Vec<u8>> {
    let (place, range) = uri.split_once("#offset=").unwrap_or((uri, ""));
    let path = place
        .strip_prefix("file://")
        .map_or(b"/proc/self/mem".into(), |it| Vec::from_iter(percent_decode_str(it)));
    let path = OsStr::from_bytes(&path);
    let Some((offset, size)) = range.split_once("&size=") else { return std::fs::read(path).ok() };
    let number = |text: &str| {
        text.strip_prefix("0x").map_or(text.parse(), |hex| u64::from_str_radix(hex, 16)).ok()
    };
    let mut bytes = vec![0; number(size)? as usize];
    File::open(path).ok()?.read_exact_at(&mut bytes, number(offset)?).ok()?;
    Some(bytes)
}

#[test]
fn a_source_is_part_of_a_file_or_of_memory() {
    let text = *b"..code..";
    assert_eq!(
        read(&format!("memory://1#offset={:#x}&size=4", text[2..].as_ptr().addr())).unwrap(),
        b"code"
    );
    assert_eq!(read("file:///proc/self/%65xe#offset=1&size=3").unwrap(), b"ELF");
    assert_eq!(read("memory://1#offset=0x8&size=4"), None);
}
