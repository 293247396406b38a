//! Registers a program's images with entries of gcnrt's own, if they have the symbols for them.
//!
//! The linker's table cannot hold those: libomptarget refuses an image that lacks an entry's symbol.

use core::ffi::{CStr, c_void};
use core::ptr;
use core::sync::atomic::{AtomicPtr, Ordering::Relaxed};

use gcnrt_abi::hostcall::Client;
use gcnrt_abi::offload::{Binary, Entry};
use gcnrt_abi::{fortran, libc, port_sharing};

use crate::{abort, has_text, images, services};

unsafe extern "C" {
    safe fn malloc(bytes: usize) -> *mut c_void;
}

/// A descriptor that stands in for the linker's. It is never freed, since libomptarget never forgets the addresses that
/// it has mapped.
struct Substitute {
    binary: Binary,
    original: *const Binary,
    earlier: *mut Substitute,
}

/// The dynamic loader runs one constructor or destructor at a time.
static LAST: AtomicPtr<Substitute> = AtomicPtr::new(ptr::null_mut());

/// Calls `register` with `binary` or its substitute.
pub fn register(binary: &Binary, register: impl FnOnce(&Binary)) {
    let all_have = |name: &CStr| binary.images().all(|image| has_text(image, name.to_bytes()));
    // Fortran's function is of no use to images that make no host call, and would show in dumps of the mapping table.
    let has_calls = binary.images().any(|image| has_text(image, Client::SYMBOL.as_bytes()));
    // SAFETY: an entry's name is a C string.
    let is_fortrans = |entry: &Entry| unsafe { CStr::from_ptr(entry.name) } == fortran::MARK_SYMBOL;
    let is_idle = |entry: &Entry| !has_calls && entry.bytes != 0 && is_fortrans(entry);
    let has_link = has_calls && all_have(port_sharing::SYMBOL);
    if !has_link && !binary.entries().iter().any(is_idle) {
        return register(binary);
    }
    let substitute = allocate::<Substitute>(1);
    let own = (has_link && images::has_company()).then_some(substitute as u64);
    let server =
        (has_link && all_have(libc::MARK_SYMBOL)).then_some(services::serve as *const () as u64);
    let added = [
        has_link.then(|| Entry::indirect(images::meeting_place(), port_sharing::SYMBOL)),
        own.map(|address| Entry::indirect(address, port_sharing::SYMBOL)),
        server.map(|address| Entry::indirect(address, libc::MARK_SYMBOL)),
    ];
    let all = || binary.entries().iter().filter(|it| !is_idle(it)).chain(added.iter().flatten());
    let (count, image_count) = (all().count(), binary.images().count());
    let entries = allocate::<Entry>(count);
    // SAFETY: each block has room for what it gets, and lasts for ever.
    unsafe {
        all().enumerate().for_each(|(index, entry)| entries.add(index).write(*entry));
        let copy =
            binary.with_entries(core::slice::from_raw_parts(entries, count), allocate(image_count));
        substitute.write(Substitute {
            binary: copy,
            original: binary,
            earlier: LAST.load(Relaxed),
        });
        LAST.store(substitute, Relaxed);
        register(&(*substitute).binary);
    }
    if let Some(own) = own {
        images::join(own);
    }
}

/// What was registered for `binary`.
pub fn registered(binary: &Binary) -> &Binary {
    let mut next = LAST.load(Relaxed);
    // SAFETY: the list's blocks last for ever.
    while let Some(substitute) = unsafe { next.as_mut() } {
        if ptr::eq(substitute.original, binary) {
            // Another library may get its address.
            substitute.original = ptr::null();
            return &substitute.binary;
        }
        next = substitute.earlier;
    }
    binary
}

fn allocate<T>(count: usize) -> *mut T {
    let block = malloc(count.max(1) * size_of::<T>());
    if block.is_null() { abort() } else { block.cast() }
}
