//! `last-image-served`, as [`gcnrt_abi::port_sharing`] describes it.
//!
//! Each program and shared library has a copy of this code, and they share no variable. They meet in libomptarget's
//! table of mapped addresses instead. Every image with a link asks to have it mapped at one agreed address, and only the
//! first that a device loads gets its way.

use core::ffi::{c_int, c_void};
use core::mem::offset_of;
use core::slice;

use gcnrt_abi::port_sharing::Link;

#[allow(improper_ctypes, reason = "the C library only passes the state on")]
unsafe extern "C" {
    safe fn getauxval(kind: usize) -> usize;
    fn dl_iterate_phdr(
        visit: unsafe extern "C" fn(&Object, usize, &mut (usize, bool)) -> c_int,
        state: &mut (usize, bool),
    ) -> c_int;
    safe fn omp_get_mapped_ptr(host: u64, device: c_int) -> u64;
    fn omp_target_memcpy(
        to: u64,
        from: u64,
        bytes: usize,
        to_offset: usize,
        from_offset: usize,
        to_device: c_int,
        from_device: c_int,
    ) -> c_int;
}

/// The start of a `dl_phdr_info`.
#[repr(C)]
struct Object {
    base: usize,
    name: *const c_void,
    segments: *const Segment,
    segment_count: u16,
}

/// An `Elf64_Phdr`.
#[repr(C)]
struct Segment {
    kind: u32,
    flags: u32,
    offset: usize,
    address: usize,
    physical_address: usize,
    bytes: usize,
    unused: [usize; 2],
}

/// Marks each file that has this code. Unlike a symbol, a note outlasts version scripts and stripping.
#[used]
#[unsafe(link_section = ".note.gcnrt")]
static NOTE: [u32; 5] = [6, 0, 1, u32::from_ne_bytes(*b"gcnr"), u32::from_ne_bytes(*b"t\0\0\0")];

/// The agreed address: that of the random bytes which the kernel gives a process, and no program maps.
pub fn meeting_place() -> u64 {
    const AT_RANDOM: usize = 25;
    getauxval(AT_RANDOM) as u64
}

/// Whether the process has another file that was linked with this code.
pub fn has_company() -> bool {
    count_marked(false) > 1
}

/// Whether the program itself was.
pub fn is_program_marked() -> bool {
    count_marked(true) > 0
}

/// How many of the process's files have the note. The program is the first of them.
fn count_marked(only_first: bool) -> usize {
    unsafe extern "C" fn visit(
        object: &Object,
        _: usize,
        (count, stops): &mut (usize, bool),
    ) -> c_int {
        const NOTES: u32 = 4;
        // SAFETY: the loader describes what it has mapped, and notes are made of words.
        unsafe {
            let segments = slice::from_raw_parts(object.segments, object.segment_count.into());
            *count += usize::from(segments.iter().filter(|it| it.kind == NOTES).any(|it| {
                let start = object.base.wrapping_add(it.address) as *const u32;
                slice::from_raw_parts(start, it.bytes / 4).windows(NOTE.len()).any(|it| it == NOTE)
            }));
        }
        (*stops).into()
    }
    let mut state = (0, only_first);
    // SAFETY: the state outlives the call.
    unsafe { dl_iterate_phdr(visit, &mut state) };
    state.0
}

/// Has each device load the image that was just registered, whose link is mapped at `own`, and joins it to the first.
///
/// It cannot wait for the image's first kernel: libomptarget would load it before a kernel of any other image too.
pub fn join(own: u64) {
    let host = crate::devices::count();
    for device in 0..host {
        let [own, first] = [own, meeting_place()].map(|place| omp_get_mapped_ptr(place, device));
        if own != 0 && first != 0 && own != first {
            let (mut client, word) = (0_u64, size_of::<u64>());
            let at = |link, offset: usize| link + offset as u64;
            // SAFETY: both are links on that device.
            unsafe {
                let copy = |to, from, [to_device, from_device]: [c_int; 2]| {
                    if omp_target_memcpy(to, from, word, 0, 0, to_device, from_device) != 0 {
                        crate::abort();
                    }
                };
                copy(at(own, offset_of!(Link, first)), (&raw const first) as u64, [device, host]);
                copy((&raw mut client) as u64, at(own, offset_of!(Link, client)), [host, device]);
                copy(
                    at(first, offset_of!(Link, client)),
                    (&raw const client) as u64,
                    [device, host],
                );
            }
        }
    }
}
